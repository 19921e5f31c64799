"""Usage: run.py jpype|pyjvm SCRIPT [ARGUMENT ...]. Runs a script that was written for JPype."""

import runpy
import sys

_, backend, *sys.argv = sys.argv
if backend == "pyjvm":
    import pyjvm.compat.jpype

    pyjvm.compat.jpype.install()
runpy.run_path(sys.argv[0], run_name="__main__")
assert ("_jpype" in sys.modules) == (backend == "jpype")
