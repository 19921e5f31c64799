"""`python -m pyjvm` is the `pyjvm` command."""

import sys

from pyjvm.launcher.command import main

sys.exit(main())
