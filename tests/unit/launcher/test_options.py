import re

import pytest

from builder.paths import PACKAGE, ROOT
from pyjvm.launcher import LaunchError
from pyjvm.launcher.command_line import COMMAND_OPTIONS
from pyjvm.launcher.configuration import LARGEST_HEAP, Configuration
from pyjvm.launcher.flags import FLAGS, GB, KB, MB, SETTINGS
from pyjvm.launcher.options import OPTIONS, apply_options, parse_size
from pyjvm.launcher.usage import unrecognized_text


def configure(options):
    configuration = Configuration()
    apply_options(configuration, options.split())
    configuration.complete()
    return configuration


@pytest.mark.parametrize(
    ("text", "size"), [("7", 7), ("2k", 2 * KB), ("3M", 3 * MB), ("0x10g", 16 * GB)]
)
def test_sizes(text, size):
    assert parse_size(text) == size


@pytest.mark.parametrize("text", ["", "m", "2GB", "-1", "1.5g", "1_0", " 1", "\u0663", "9" * 19])
def test_what_is_not_a_size(text):
    assert parse_size(text) is None


@pytest.mark.parametrize(
    ("options", "heap"),
    [
        ("-XX:MaxRAM=8g", 2 * GB),
        ("-XX:MaxRAM=8g -XX:MaxRAMPercentage=75.0", 6 * GB),
        ("-XX:MaxRAM=400m", 128 * MB),
        ("-XX:MaxRAM=100m", 50 * MB),
        ("-XX:MaxRAM=1g -Xms512m", 512 * MB),
        ("-XX:MaxRAM=1t", LARGEST_HEAP),
        ("-Xmx1g -XX:MaxHeapSize=64m", 64 * MB),
    ],
)
def test_the_heap_size(options, heap):
    assert configure(options).flags["MaxHeapSize"] == heap


def test_the_stack_flag_is_in_kilobytes():
    configuration = configure("-XX:ThreadStackSize=512")
    assert configuration.flags["ThreadStackSize"] == 512 * KB
    assert configuration.visible_flags()["ThreadStackSize"] == 512


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("-Xmx1", "Too small maximum heap"),
        ("-Xmx64m -Xms1g", "Initial heap size set to a larger value"),
        ("-Xss1k", "too small"),
        ("-Xss2g", "too large"),
        ("-XX:PrintGC", r"write -XX:\+PrintGC"),
        ("-XX:+MaxRAM", "write -XX:MaxRAM=<number>"),
        ("-XX:MaxRAMPercentage=101", "Improperly specified"),
        ("--illegal-native-access=never", "one of allow, warn, deny"),
        ("--add-opens", "--add-opens requires a value"),
    ],
)
def test_bad_values(options, message):
    with pytest.raises(LaunchError, match=message):
        configure(options)


def test_assertions_keep_their_order():
    assertions = configure("-enableassertions -da:a... -ea:a.B -esa").flags["Assertions"]
    assert assertions == "-ea\n-da:a...\n-ea:a.B\n-esa"


def test_the_boot_path_has_appended_entries_and_patches():
    configuration = configure("-Xbootclasspath/a:a:b --patch-module java.sql=c -Xbootclasspath/a:d")
    assert configuration.boot_path() == [("", "a"), ("", "b"), ("", "d"), ("java.sql", "c")]


@pytest.mark.parametrize(
    ("option", "prints"),
    [("-Xlog:gc", True), ("-Xlog:gc*=info:stdout:time", True), ("-Xlog:gc*:file=gc.log", False)],
)
def test_a_log_meant_for_a_file_stays_off_standard_output(option, prints):
    assert configure(option).flags["PrintGC"] is prints


@pytest.mark.parametrize(
    ("word", "meant"),
    [
        ("-XX:+PrintCompilaton", "-XX:+PrintCompilation"),
        ("-XX:MaxMetaSpaceSize=1g", "-XX:MaxMetaspaceSize=1g"),
        ("-xmx2g", "-Xmx2g"),
        ("--add-open=a/b=c", "--add-opens"),
        ("--classpath", "--class-path"),
    ],
)
def test_the_nearest_match(word, meant):
    assert configure(word).unrecognized == [word]
    assert f"Did you mean '{meant}'?" in unrecognized_text(word)


def test_the_vm_reads_only_flags_that_exist():
    read = {
        name
        for source in PACKAGE.rglob("*.pyx")
        for name in re.findall(r'\bflag(?:_text)?\([\w.]+, "(\w+)"\)', source.read_text())
    }
    assert "MaxHeapSize" in read
    assert read - FLAGS.keys() - SETTINGS.keys() == set()


def test_the_docs_name_every_option_and_flag():
    text = "".join((ROOT / "docs" / page).read_text() for page in ("command.md", "tiers.md"))
    names = [option.names[0] for option in (*COMMAND_OPTIONS, *OPTIONS) if option.summary]
    assert [name for name in (*names, *FLAGS) if name not in text] == []
