"""The docs' commands print what they show, their links lead somewhere, and their options exist."""

import doctest
import re
import shlex
import sys

import pytest

from pyjvm.launcher import hotspot_flags
from pyjvm.launcher.flags import FLAGS
from pyjvm.tools.commands import main as tool_group
from tests.support.folders import ROOT
from tests.support.vms import Command

DOCS = ROOT / "docs"
PAGES = [ROOT / "README.md", *sorted(DOCS.glob("*.md")), ROOT / "examples/README.md"]
MISSPELT_ON_PURPOSE = {"PrintCompilaton"}


def sessions(page):
    """Each command of the page's console blocks, with the lines under it."""
    blocks = "".join(re.findall(r"```console\n(.*?)```", page.read_text(), re.DOTALL))
    for session in re.split(r"(?m)^\$ ", blocks)[1:]:
        command, *lines = session.splitlines()
        yield shlex.split(command), lines


def without_time(line):
    return re.sub(r"^ +\d+  ", "", line)


@pytest.mark.parametrize("name", ["getting-started.md", "tutorial.md"])
def test_commands_print_these_lines_in_this_order(cold_pyjvm, name):
    tool = Command((sys.executable, "-m", "pyjvm.tools"), cold_pyjvm.variables)
    examples = list(sessions(DOCS / name))
    assert examples
    for (program, *arguments), lines in examples:
        result = {"pyjvm": cold_pyjvm, "pyjvm-tool": tool}[program](*arguments, cwd=ROOT).checked()
        printed = map(without_time, result.stdout.splitlines())
        missing = [line for line in lines if without_time(line) not in printed]
        assert not missing, f"{result.command}\n{result.stdout[-3000:]}"


def test_the_first_python_example(monkeypatch):
    monkeypatch.chdir(ROOT)
    results = doctest.testfile(str(DOCS / "getting-started.md"), module_relative=False)
    assert results.attempted and not results.failed


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", page.read_text())
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def test_links_lead_somewhere():
    broken = []
    for page in PAGES:
        for file, anchor in re.findall(r"\]\(([\w./-]*)(?:#([\w-]+))?\)", page.read_text()):
            target = page.parent / file if file else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append(f"{page.name}: {file}#{anchor}")
    assert broken == []


def test_every_flag_that_is_named_is_accepted():
    named = {name for page in PAGES for name in re.findall(r"-XX:[+-]?(\w+)", page.read_text())}
    sources = "".join(path.read_text() for path in (ROOT / "pyjvm/launcher").glob("*.py"))
    known = {*FLAGS, *hotspot_flags.IGNORED, *re.findall(r'"(\w+)"', sources)}
    assert named - known == MISSPELT_ON_PURPOSE


@pytest.mark.parametrize("name", ["profile", "explain"])
def test_the_tools_page_has_every_option(name):
    text = (DOCS / "tools.md").read_text()
    options = (p for p in tool_group.commands[name].params if p.param_type_name == "option")
    spellings = ([*option.opts, *option.secondary_opts] for option in options)
    assert [names for names in spellings if not any(name in text for name in names)] == []
