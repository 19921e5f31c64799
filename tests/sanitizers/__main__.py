"""Builds a sanitized copy of the checkout, and runs pytest there with the arguments given."""

import os
import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

from builder.extension import OBJECTS
from builder.paths import GENERATED
from tests.support.folders import ROOT, STORE

HERE = Path(__file__).parent
COPY = ROOT / "build" / "sanitized"
ENVIRONMENT = COPY / ".venv"
PYTHON = ENVIRONMENT / "bin" / "python"
REPORTS = COPY / "build" / "reports"
LEFT_OUT = [
    # These have builds of their own.
    *["--ignore=tests/cross", "--ignore=tests/fuzzing"],
    "--ignore=tests/test_memory_limits.py",  # shadow memory exceeds any limit on address space
    "--ignore=tests/tools/test_crashes.py",  # a report looks for the loop's state in registers
]
LONGEST_EXCERPT = 3000
SANITIZERS = "-fsanitize=address,undefined,float-cast-overflow -fno-omit-frame-pointer -g1"
VM_FLAGS = f"{SANITIZERS} -DSANITIZED -U_FORTIFY_SOURCE -O1 -foptimize-sibling-calls"


def copy_sources() -> None:
    """Time stamps are kept, so that the copy's build is incremental."""
    for entry in ROOT.iterdir():
        if entry.name == "build" or entry.name.startswith("."):
            continue
        if entry.is_dir():
            shutil.rmtree(COPY / entry.name, ignore_errors=True)
            shutil.copytree(entry, COPY / entry.name, ignore=shutil.ignore_patterns("*.so"))
        else:
            shutil.copy2(entry, COPY)


def share_results() -> None:
    """What Cython, javac and the generators wrote does not depend on the flags."""
    for file in [*GENERATED.iterdir(), *OBJECTS.glob("*.raw.c")]:
        target = COPY / file.relative_to(ROOT)
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy2(file, target)
    STORE.mkdir(exist_ok=True)
    if not (link := COPY / STORE.relative_to(ROOT)).exists():
        link.symlink_to(STORE)


def make_environment() -> None:
    """It has the packages and the commands of this one, and a Python of its own."""
    venv.create(ENVIRONMENT, clear=True, symlinks=True)
    packages = [str(COPY), *(path for path in sys.path if path.endswith("site-packages"))]
    site = Path(sysconfig.get_path("purelib", vars={"base": str(ENVIRONMENT)}))
    (site / "sanitized.pth").write_text("\n".join(packages))
    for name in ("pyjvm", "pyjvm-tool"):
        _, body = Path(sysconfig.get_path("scripts"), name).read_text().split("\n", 1)
        PYTHON.with_name(name).write_text(f"#!{PYTHON}\n{body}")
        PYTHON.with_name(name).chmod(0o755)

    folder, version = sysconfig.get_config_vars("LIBDIR", "LDVERSION")
    options = [f"-I{sysconfig.get_path('include')}", f'-DREPORTS="{REPORTS}"', "-rdynamic"]
    libraries = [f"-L{folder}", f"-Wl,-rpath,{folder}", f"-lpython{version}"]
    unchecked = PYTHON.with_suffix(".o")
    subprocess.run(["cc", "-O1", *options, "-c", HERE / "python.c", "-o", unchecked], check=True)
    PYTHON.unlink()
    link = ["cc", *SANITIZERS.split(), "-rdynamic", "-Wl,--no-as-needed", unchecked, *libraries]
    subprocess.run([*link, "-o", PYTHON], check=True)


def main() -> int:
    shutil.rmtree(REPORTS, ignore_errors=True)
    REPORTS.mkdir(parents=True)
    copy_sources()
    share_results()
    make_environment()
    flags = {"CC": "cc", "PYJVM_CFLAGS": VM_FLAGS}
    subprocess.run([sys.executable, "-m", "builder"], cwd=COPY, env=os.environ | flags, check=True)

    variables = {"CC": str(HERE / "cc"), "SANITIZER_FLAGS": SANITIZERS}
    pytest = [str(PYTHON), "-m", "pytest", "-p", "no:benchmark", *LEFT_OUT, *sys.argv[1:]]
    status = subprocess.run(pytest, cwd=COPY, env=os.environ | variables, check=False).returncode
    reports = [file for file in sorted(REPORTS.iterdir()) if "ERROR" in file.read_text()]
    for file in reports:
        print(f"{file}:\n{file.read_text()[:LONGEST_EXCERPT]}")
    return status or bool(reports)


if __name__ == "__main__":
    sys.exit(main())
