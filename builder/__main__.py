"""`python -m builder` rebuilds the extension in place; with files, it only compiles those."""

import sys
from pathlib import Path

from builder.extension import BuildError, build, check
from builder.paths import PACKAGE

if __name__ == "__main__":
    try:
        if sources := [Path(name).resolve() for name in sys.argv[1:]]:
            check(sources)
        else:
            build(PACKAGE)
    except BuildError as error:
        sys.exit(str(error))
