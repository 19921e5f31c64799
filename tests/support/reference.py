"""The reference: a full JDK 25, whose javac compiles the tests and whose HotSpot is the oracle."""

import functools
import os
import shutil
import subprocess
from pathlib import Path

from tests.support.folders import STORE, exclusive

VERSION = "25"


def _is_reference(home: Path) -> bool:
    return (
        (home / "bin" / "javac").exists()
        and (home / "release").exists()
        and f'JAVA_VERSION="{VERSION}' in (home / "release").read_text()
    )


def _download() -> Path:
    if shutil.which("micromamba") is None:
        import cjdk

        return cjdk.java_home(vendor="temurin", version=VERSION)
    prefix = STORE / "jdk" / "environment"
    home = prefix / "lib" / "jvm"
    with exclusive(prefix.parent):
        if not _is_reference(home):
            create = ["micromamba", "create", "--quiet", "--yes", "--channel", "conda-forge"]
            subprocess.run([*create, "--prefix", prefix, f"openjdk={VERSION}"], check=True)
    return home


@functools.cache
def reference_home() -> Path:
    """The JDK in JAVA_HOME or /usr/lib/jvm if it is of our version, else a downloaded one."""
    homes = [Path(os.environ.get("JAVA_HOME", "")), *sorted(Path("/usr/lib/jvm").glob("*"))]
    return (next(filter(_is_reference, homes), None) or _download()).resolve()


def reference_tool(name: str) -> Path:
    return reference_home() / "bin" / name
