"""The compiler as users meet it: its log, its cache, its process, and life without it."""

import importlib.util
import os
import re
import time
from pathlib import Path

import pytest

BATCH = ("-Xbatch", "-XX:CompileThreshold=5000", "-XX:+PrintCompilation")
HOT = """
public class Hot {
    static final String SECRET = System.getProperty("secret", "");
    static final long PIN = Long.getLong("pin", 0);
    static final int SCALE = Integer.getInteger("scale", 3);
    record Pair(int left, int right) {}

    static int step(int i) {
        Pair pair = new Pair(i, Other.weigh(i));
        return pair.left() * SCALE + pair.right() + SECRET.length() + (int) PIN;
    }

    static int find(int[] values, int limit) {
        for (int i = 0; i < limit; i++) if (values[i] < 0) return i;
        return -1;
    }

    public static void main(String[] args) {
        long sum = 0;
        int[] values = {1, 2, 3, 4, 5, 6, 7, -1};
        for (int i = 0; i < 60_000; i++) sum += step(i);
        for (int i = 0; i < 60_000; i++) sum += find(values, 100);
        System.out.println("sum " + sum);
    }
}
"""
OTHER = "class Other { static int weigh(int i) { return i %% %d; } }"


@pytest.fixture
def hot(javac):
    return ("-cp", javac({"Hot": HOT, "Other": OTHER % 7}), "Hot")


def events(result, method):
    """What the log says of a method in C: "", "cached", "deopt", "osr" and so on."""
    lines = re.findall(rf"c[12] +{method} \(\d+ bytes\) ?(.*)", result.checked().stdout)
    return [re.sub(r" @ \d+", "", line) for line in lines]


def answer(result):
    return re.findall(r"sum -?\d+", result.checked().stdout)


def code_files(tmp_path, pattern="*"):
    return list((tmp_path / "cache" / "code").glob(f"*/{pattern}"))


def test_a_second_run_needs_no_compiler(cold_pyjvm, hotspot, hot):
    first, second = cold_pyjvm(*BATCH, *hot), cold_pyjvm(*BATCH, *hot, env={"CC": "false"})
    assert events(first, "Hot::step") == [""]
    assert "osr" in events(first, "Hot::main")
    assert events(second, "Hot::step") == ["cached"]
    assert answer(first) == answer(second) == answer(hotspot(*hot))


def test_a_failed_speculation_is_not_repeated_in_the_next_run(cold_pyjvm, hot):
    assert "deopt" in events(cold_pyjvm(*BATCH, *hot), "Hot::find")
    assert events(cold_pyjvm(*BATCH, *hot), "Hot::find") == ["cached"]


@pytest.mark.parametrize("compiler", ["false", "no-such-compiler"])
def test_without_a_compiler_the_stubs_do_the_work(cold_pyjvm, hotspot, hot, compiler):
    result = cold_pyjvm(*BATCH, *hot, env={"CC": compiler})
    assert result.stdout.count("not compiled") == 1
    assert events(result, "Hot::step") == []
    assert answer(result) == answer(hotspot(*hot))


def test_a_changed_callee_or_constant_is_a_miss(cold_pyjvm, hotspot, javac, hot):
    cold_pyjvm(*BATCH, *hot)
    changed = ("-cp", javac({"Hot": HOT, "Other": OTHER % 9}), "Hot")
    for arguments in (changed, ("-Dscale=4", *hot)):
        result = cold_pyjvm(*BATCH, *arguments)
        assert events(result, "Hot::step") == [""]
        assert answer(result) == answer(hotspot(*arguments))


@pytest.mark.parametrize("pattern", ["*.so", "index"])
def test_a_damaged_file_is_a_miss(cold_pyjvm, tmp_path, hot, pattern):
    first = cold_pyjvm(*BATCH, *hot)
    for file in code_files(tmp_path, pattern):
        contents = bytearray(file.read_bytes())
        contents[100::50] = bytes(byte ^ 0xFF for byte in contents[100::50])
        file.write_bytes(contents)
    second = cold_pyjvm(*BATCH, *hot)
    assert events(second, "Hot::step") == [""]
    assert answer(second) == answer(first)


def test_a_folder_that_others_can_write_to_is_not_used(cold_pyjvm, tmp_path, hot):
    cold_pyjvm(*BATCH, *hot)
    code_files(tmp_path)[0].parent.chmod(0o777)
    assert events(cold_pyjvm(*BATCH, *hot), "Hot::step") == [""]


def test_secrets_stay_out_of_the_cache(cold_pyjvm, hotspot, tmp_path, hot):
    pin = 0x1122334455667788
    result = cold_pyjvm(*BATCH, "-Dsecret=swordfish", f"-Dpin={pin}", *hot)
    assert events(result, "Hot::step") == [""]
    for file in code_files(tmp_path):
        assert b"swordfish" not in file.read_bytes()
        assert pin.to_bytes(8, "little")[:4] not in file.read_bytes()
    other = ("-Dsecret=other", f"-Dpin={pin + 1}", *hot)
    result = cold_pyjvm(*BATCH, *other)
    assert events(result, "Hot::step") == ["cached"]
    assert answer(result) == answer(hotspot(*other))


def test_modules_are_extension_modules(cold_pyjvm, tmp_path, hot):
    cold_pyjvm(*BATCH, *hot)
    file = code_files(tmp_path, "*.so")[0]
    specification = importlib.util.spec_from_file_location(file.stem, file)
    assert importlib.util.module_from_spec(specification).__name__ == file.stem


@pytest.mark.parametrize(
    "option",
    [
        *["-XX:TieredStopAtLevel=1", "-XX:-DoEscapeAnalysis"],
        *(
            f"-XX:DisabledPasses={name}"
            for name in ("inlining", "redundancy", "hoisting", "counted_loops", "dead_code")
        ),
    ],
)
def test_each_pass_can_be_left_out(cold_pyjvm, hotspot, hot, option):
    result = cold_pyjvm(*BATCH, option, *hot)
    assert events(result, "Hot::step") == [""]
    assert "not compiled" not in result.stdout
    assert answer(result) == answer(hotspot(*hot))


def test_the_worker_ends_soon_after_the_program(cold_pyjvm, tmp_path, hot):
    def mentions_cache(process: Path) -> bool:
        try:
            return os.fsencode(tmp_path / "cache") in process.read_bytes()
        except OSError:
            return False

    cold_pyjvm(*BATCH, *hot).checked()
    deadline = time.monotonic() + 30
    while any(map(mentions_cache, Path("/proc").glob("[0-9]*/cmdline"))):
        assert time.monotonic() < deadline
        time.sleep(0.1)


EXTRA_PASS = """
from pyjvm.jit.ir import number

def run(graph, facts):
    if facts.name(0) == "Other::weigh":
        graph.blocks[-1].nodes[-1].inputs = [number("I", %d)]
"""


def test_a_pass_of_the_users_own_runs_and_editing_it_is_a_miss(cold_pyjvm, tmp_path, hot):
    file, sums = tmp_path / "extra.py", []
    for result in (1000, 2000):
        file.write_text(EXTRA_PASS % result)
        options = (f"-XX:ExtraPass={file}", "-XX:DisabledPasses=inlining")
        sums.append(int(answer(cold_pyjvm(*BATCH, *options, *hot))[0].split()[1]))
    assert 50_000 * 1000 < sums[1] - sums[0] <= 60_000 * 1000


@pytest.mark.parametrize("option", ["-XX:ExtraPass=missing.py", "-XX:DisabledPasses=missing"])
def test_the_log_names_an_option_that_stops_the_compiler(cold_pyjvm, hotspot, hot, option):
    result = cold_pyjvm(*BATCH, option, *hot)
    assert f"not compiled: {option.partition('=')[0]}" in result.stdout
    assert answer(result) == answer(hotspot(*hot))


CONVERSIONS = """
import java.lang.invoke.*;
import java.util.*;

public class Main {
    public static void main(String[] args) throws Throwable {
        Class<?>[] types = {
            String.class, List.class, Map.class, Set.class, Thread.class, Number.class, Enum.class
        };
        MethodHandle typed = MethodHandles.empty(MethodType.methodType(void.class, types));
        MethodHandle generic = typed.asType(typed.type().generic());
        Object[] arguments = new Object[types.length];
        Arrays.fill(arguments, new Object());
        for (int i = types.length - 1; i >= 0; i--) {
            try {
                generic.invokeWithArguments(arguments);
            } catch (ClassCastException wrong) {
                System.out.println(wrong.getMessage().endsWith(types[i].getName()));
            }
            arguments[i] = null;
        }
    }
}
"""


def test_a_handle_converts_in_an_order_that_cached_code_can_rely_on(pyjvm, javac):
    result = pyjvm("-cp", javac({"Main": CONVERSIONS}), "Main").checked()
    assert result.stdout.split() == ["true"] * 7
