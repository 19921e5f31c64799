"""Has setuptools build the extension with builder/. All else is in pyproject.toml."""

import compileall
import re
import sys
from pathlib import Path
from typing import Any

from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext

ROOT = Path(__file__).resolve().parent


class BuildExtension(build_ext):
    """Builds pyjvm._vm and the headers beside it: in the checkout, if the install is editable."""

    def run(self) -> None:
        sys.path.insert(0, str(ROOT))
        from builder.extension import BuildError, build

        package = (ROOT if self.inplace else Path(self.build_lib).resolve()) / "pyjvm"
        try:
            build(package)
        except BuildError as error:
            sys.exit(str(error))
        if self.inplace:  # installers do this for a wheel, and Python may be told not to
            compileall.compile_dir(package, quiet=1)


def commands() -> dict[str, Any]:
    """The wrapper that older pips write imports `re`, which adds a third to a short program.

    So `pyjvm` is a script of our own, unless Python's path needs the wrapper's quoting.
    """
    wrapped = ["pyjvm-tool = pyjvm.tools.commands:main"]
    if re.fullmatch(r"\S{1,120}", sys.executable):
        return {"scripts": ["scripts/pyjvm"], "entry_points": {"console_scripts": wrapped}}
    return {"entry_points": {"console_scripts": [*wrapped, "pyjvm = pyjvm.launcher.command:main"]}}


# The build's worker processes import this file again where they are not forked.
if __name__ == "__main__":
    setup(
        ext_modules=[Extension("pyjvm._vm", [])],
        cmdclass={"build_ext": BuildExtension},
        **commands(),
    )
