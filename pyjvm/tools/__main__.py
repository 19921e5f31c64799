"""`python -m pyjvm.tools` is `pyjvm-tool`."""

from pyjvm.tools.commands import main

main(prog_name="pyjvm-tool")
