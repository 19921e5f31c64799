"""The command line of `pyjvm-tool`. Each subcommand has a file here."""

import click

from pyjvm import __version__
from pyjvm.tools.commands.cache import cache, compile_jars, warm
from pyjvm.tools.commands.doctor import doctor
from pyjvm.tools.commands.explain import explain
from pyjvm.tools.commands.profile import profile
from pyjvm.tools.commands.stubs import stubs


@click.group(commands=[cache, compile_jars, doctor, explain, profile, stubs, warm])
@click.version_option(__version__, prog_name="pyjvm-tool")
def main() -> None:
    """Tools that go with pyjvm."""
