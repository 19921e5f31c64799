"""Wrong and odd class files meet the same fate on pyjvm as on HotSpot."""

from collections.abc import Callable, Sequence
from pathlib import Path

import pytest

from tests.classfiles import malformed, unsafe
from tests.support.vms import Command

LINKER = Path(malformed.__file__).with_name("Linker.java")
Link = Callable[..., list[str]]


@pytest.fixture
def link(javac: Callable[..., Path], tmp_path: Path) -> Link:
    """link(vm, files, *arguments) gives the outcome of each file."""
    classes = javac({"Linker": LINKER.read_text()})

    def outcomes(vm: Command, files: Sequence[bytes], *arguments: str) -> list[str]:
        for number, data in enumerate(files):
            (tmp_path / f"{number}.class").write_bytes(data)
        result = vm("-cp", str(classes), "Linker", str(tmp_path), *arguments)
        return result.checked().stdout.splitlines()

    return outcomes


@pytest.mark.parametrize("cases", [malformed.CASES, unsafe.CASES], ids=["format", "verification"])
def test_errors_are_those_of_hotspot(
    cases: Sequence[malformed.Case | unsafe.Case], link: Link, pyjvm: Command, hotspot: Command
) -> None:
    files = [case.to_bytes() for case in cases]
    expected = link(hotspot, files)
    misdescribed = [
        (case, outcome)
        for case, outcome in zip(cases, expected, strict=True)
        if (case.complaint or "accepted") not in outcome
    ]
    assert misdescribed == []
    assert link(pyjvm, files) == expected


def test_odd_but_safe_code_runs(link: Link, each_tier: Command, hotspot: Command) -> None:
    files = [case.to_bytes() for case in unsafe.CASES if not case.complaint]
    assert link(each_tier, files, "call") == link(hotspot, files, "call")
