"""Runs a script that was written for JPype, on JPype itself or on pyjvm.compat.jpype."""

import sys
from pathlib import Path

from tests.support.folders import ROOT
from tests.support.jobs import DEBIAN_JARS
from tests.support.reference import reference_home
from tests.support.vms import Command, Result

JOBS = ROOT / "tests/compat/jobs"
H2_JAR = DEBIAN_JARS / "h2.jar"


def run_script(
    pyjvm: Command, backend: str, script: Path, *arguments: str | Path, cwd: Path | None = None
) -> Result:
    """The backend is "jpype" or "pyjvm". The command lends its cache and its class library."""
    variables = {**pyjvm.variables, "JAVA_HOME": str(reference_home())}
    python = Command((sys.executable, JOBS / "run.py"), variables)
    return python(backend, script, *arguments, cwd=cwd)
