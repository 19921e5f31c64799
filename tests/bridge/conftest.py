"""One VM in this process, for the tests that neither close it nor disturb it."""

from pathlib import Path

import pytest

import pyjvm as package


@pytest.fixture(scope="session")
def fixture_classes(javac):
    folder = Path(__file__).parent / "java"
    return javac(
        {
            str(source.relative_to(folder).with_suffix("")): source.read_text()
            for source in sorted(folder.glob("fixtures/*.java"))
        }
    )


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PYJVM_CACHE_DIR", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(scope="module")
def vm(fixture_classes):
    with package.JVM(classpath=[fixture_classes], options=["-Xmx256m"]) as started:
        yield started


@pytest.fixture
def calls(vm):
    return vm.load("fixtures.Calls")
