"""pyjvm-tool explain"""

import subprocess

import click
from rich.console import Console
from rich.syntax import Syntax
from rich.text import Text

from pyjvm.launcher import LaunchError
from pyjvm.launcher.command_line import NOTHING, CommandLine
from pyjvm.launcher.compile_commands import PATTERN
from pyjvm.tools.explain import STAGES, Explanation, UnloadableError, read_explanations
from pyjvm.tools.running import NOTE_OPTIONS, journal_of

STANDARD_ERROR = 2
# Compiled code keeps no profile, so nothing is compiled while the program runs.
PROFILING_ONLY = ["-XX:CompileCommand=compileonly,-::-", "-XX:-FinishCompilesAfterExit"]


def _check_method(_context: click.Context, _option: click.Parameter, method: str) -> str:
    if "::" not in method or not PATTERN.fullmatch(method):
        raise click.BadParameter("write it like pkg.Class::method or pkg.Class::method(I)V.")
    return method


def _has_program(arguments: list[str]) -> bool:
    try:
        return CommandLine(arguments).mode != NOTHING
    except LaunchError as error:
        raise click.ClickException(str(error)) from None


def _explanations(method: str, arguments: list[str], has_program: bool) -> list[Explanation]:
    options = [*NOTE_OPTIONS, *PROFILING_ONLY, f"-XX:CompileCommand=print,{method}"]
    owner = method.partition("::")[0]
    if not has_program:
        arguments = [f"-XX:ExplainedClass={owner.replace('.', '/')}", *arguments, "--version"]
    stdout = STANDARD_ERROR if has_program else subprocess.DEVNULL
    with journal_of([*options, *arguments], stdout) as (_, journal):
        if not journal:
            raise click.ClickException("the VM did not start")
        try:
            return read_explanations(journal)
        except UnloadableError as error:
            raise click.ClickException(f"cannot load {owner}: {error}") from None


def _show(explanation: Explanation, stages: tuple[str, ...], has_program: bool) -> None:
    console, method = Console(soft_wrap=True), explanation.method
    console.print(Text(f"{method}{method.descriptor}", "bold"))
    if has_program:
        console.print(Text(f"About {method.invocations} calls and {method.back_edges} loop turns."))
    else:
        console.print(Text("No program has run, so the compiler takes every path to be hot."))
    for stage in (stage for stage in STAGES if stage in stages):
        text = explanation.stages[stage].rstrip()
        console.print(Text(f"\n== {STAGES[stage]}", "bold cyan"))
        syntax = Syntax(text, "c", theme="ansi_dark", background_color="default")
        console.print(syntax.highlight(text) if stage == "c" else Text(f"{text}\n"), end="")
    console.print()


@click.command()
@click.argument("method", callback=_check_method)
@click.argument("arguments", nargs=-1, metavar="[-- ARGS...]")
@click.option("-cp", "--class-path", metavar="PATH", help="Where the class is, as for pyjvm.")
@click.option(
    "-s",
    "--stage",
    "stages",
    multiple=True,
    default=tuple(STAGES),
    type=click.Choice(tuple(STAGES)),
    help="Show only this stage. It may be repeated.",
)
def explain(
    method: str, arguments: tuple[str, ...], class_path: str | None, stages: tuple[str, ...]
) -> None:
    """Show METHOD, such as pkg.Class::name, as bytecode, register code, stubs, IR and C.

    ARGS go to pyjvm. If they name a program it is run first, and the compiler works from its
    profile. Otherwise the class, and those that the method uses, are only initialised.
    """
    words = [*(["-cp", class_path] if class_path else []), *arguments]
    has_program = _has_program(words)
    explanations = _explanations(method, words, has_program)
    if not explanations:
        where = "the classes that the program used" if has_program else "that class"
        raise click.ClickException(f"no method with bytecode in {where} matches {method}")
    for explanation in explanations:
        _show(explanation, stages, has_program)
