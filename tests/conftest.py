"""Fixtures for tests that run Java."""

import os
import shutil
from collections.abc import Callable
from pathlib import Path

import pytest

from tests.support.javac import Compilation
from tests.support.reference import reference_home
from tests.support.vms import TIERS, Command, hotspot_command, pyjvm_command

# A compiler that went on after each of hundreds of runs would starve the tests that follow.
os.environ["PYJVM_FINISH_COMPILES"] = "0"


@pytest.fixture(scope="session")
def jdk() -> Path:
    """The home of a full JDK 25."""
    return reference_home()


@pytest.fixture(scope="session")
def hotspot() -> Command:
    """The reference `java`."""
    return hotspot_command()


@pytest.fixture(scope="session")
def pyjvm(tmp_path_factory: pytest.TempPathFactory, worker_id: str) -> Command:
    """`pyjvm`, with a cache that starts empty and is shared by all the tests of this run."""
    base = tmp_path_factory.getbasetemp()
    return pyjvm_command((base if worker_id == "master" else base.parent) / "cache")


@pytest.fixture
def cold_pyjvm(tmp_path: Path) -> Command:
    """`pyjvm`, with an empty cache of its own in tmp_path / "cache"."""
    return pyjvm_command(tmp_path / "cache")


@pytest.fixture(params=TIERS)
def each_tier(request: pytest.FixtureRequest, pyjvm: Command) -> Command:
    """`pyjvm` with the options of one tier. The test runs once for each."""
    return pyjvm.with_options(*TIERS[request.param])


@pytest.fixture(scope="session")
def javac(tmp_path_factory: pytest.TempPathFactory) -> Callable[..., Path]:
    """javac({"app/Main": text}, *options) gives a folder of classes, which must not be changed."""

    def compile_texts(texts: dict[str, str], *options: str) -> Path:
        folder = tmp_path_factory.mktemp("sources")
        sources = {folder / f"{name}.java": text for name, text in texts.items()}
        for source, text in sources.items():
            source.parent.mkdir(parents=True, exist_ok=True)
            source.write_text(text, encoding="utf-8")
        return Compilation(tuple(sources), options).classes()

    return compile_texts


@pytest.fixture(scope="session")
def require_tool() -> Callable[[str], str]:
    """Gives the path of a program. Without it the test is skipped, or fails in CI."""

    def find(name: str) -> str:
        if path := shutil.which(name):
            return path
        give_up = pytest.fail if os.environ.get("CI") else pytest.skip
        return give_up(f"needs {name}")

    return find
