"""What a class file may hold in a name or a string stays text wherever the VM writes it."""

import re
from pathlib import Path

import pytest

from tests.classfiles.assembler import NUMBERS, PUBLIC, STATIC, ClassFile, u2

OWNER = 'Odd"*/\n#error é</script><b id="made">{{7*7}}'
METHOD = "f\"'*\\\n\x1b%s%n `$(touch made)` é" + "x" * 300
STRING = '"*/\n#error\x1b[31m[bold]'
OPTIONS = ["-Xbatch", "-XX:CompileThreshold=1000", "-XX:CompileCommand=compileonly,Odd*::*"]
SHOWN_OWNER = OWNER.replace("/", ".")
MAIN = """
public class Main {
    public static void main(String[] arguments) throws Exception {
        var method = Class.forName(arguments[0]).getDeclaredMethods()[0];
        for (int i = 0; i < 3000; i++) method.invoke(null);
        System.out.println(ProcessHandle.current().pid());
    }
}"""


@pytest.fixture(scope="module")
def program(javac, tmp_path_factory):
    """The arguments that make the odd method hot. It allocates, and returns a string."""
    odd = ClassFile(OWNER)
    load = bytes([NUMBERS["ldc_w"]]) + u2(odd.constant(8, u2(odd.text(STRING))))
    code = odd.code(f"iconst_1 ; newarray 10 ; pop ; bytes {load.hex()} ; areturn")
    odd.add_method(PUBLIC | STATIC, METHOD, "()Ljava/lang/String;", code)
    folder = tmp_path_factory.mktemp("odd")
    file = folder / f"{OWNER}.class"
    file.parent.mkdir(parents=True)
    file.write_bytes(odd.to_bytes())
    return ["-cp", f"{folder}:{javac({'Main': MAIN})}", "Main", SHOWN_OWNER]


def has_no_controls(text):
    return not re.search(r"[\0-\t\x0b-\x1f]|^#error", text, re.MULTILINE)


def test_in_logs_dumps_generated_c_and_the_perf_map(cold_pyjvm, program, tmp_path):
    dumps = tmp_path / "dumps"
    dumps.mkdir()
    logs = ["-XX:+PrintCompilation", "-XX:+PrintEscapeAnalysis", "-verbose:class"]
    logs += ["-XX:CompileCommand=print,Odd*::*", "-XX:+DumpPerfMapAtExit"]
    result = cold_pyjvm(*OPTIONS, *logs, *program, env={"PYJVM_JIT_DUMP": str(dumps)}).checked()
    perf_map = Path(f"/tmp/perf-{re.search(r'(?m)^[0-9]+$', result.stdout)[0]}.map")
    entries = perf_map.read_text().splitlines()
    perf_map.unlink()
    name = re.sub("[\n\x1b]", "?", f"{SHOWN_OWNER}::{METHOD}")
    assert f"c2    {name} (8 bytes)\n" in result.stdout
    assert has_no_controls(result.stdout)
    assert all(re.match(r"[0-9a-f]+ [0-9a-f]+ stubs\.", entry) for entry in entries)
    assert any(entry.endswith(f" stubs.{name.replace('::', '.')}") for entry in entries)
    assert sorted(file.suffix for file in dumps.iterdir()) == [".c", ".ir"]
    for file in dumps.iterdir():
        assert re.fullmatch(r"[\w.$]+", file.name, re.ASCII) and has_no_controls(file.read_text())
    assert next(dumps.glob("*.c")).read_text().isascii()


def test_in_an_explanation(tool, program):
    result = tool("explain", "Odd*::*", "--", *program).checked()
    assert has_no_controls(result.stdout)
    assert result.stdout.startswith(SHOWN_OWNER.replace("\n", "\\n"))
    assert r'ldc_w "\"*/\n#error\x1b[31m[bold]"' in result.stdout


def test_in_a_profile(tool, browse, program, tmp_path):
    result = tool("profile", "--", *OPTIONS, *program, cwd=tmp_path).checked()
    assert has_no_controls(result.stderr)
    script = """
        const method = data.functions.findIndex(({ owner }) => owner?.startsWith("Odd"));
        data.nodes.push([NO_CALLER, method, "stubs"]);
        samples.push({ time: 1, weight: 1e6, thread: 0, node: data.nodes.length - 1 });
        choose({});
        methods.reveal(method);
        return [byId("made"), document.querySelector("tr.details code").textContent];"""
    made, name = browse((tmp_path / "profile.html").read_text(), script)
    expected = f"{SHOWN_OWNER}::{METHOD}()Ljava/lang/String;"
    assert (made, name) == (None, expected.replace("\n", "\\n").replace("\x1b", "\\x1b"))
