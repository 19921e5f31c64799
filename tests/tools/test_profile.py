"""pyjvm-tool profile: a real run, the mending of stacks, and the page in a browser."""

import json
import re
import signal
import subprocess
from pathlib import Path

import pytest

from pyjvm.jit.notes import Notes
from pyjvm.tools.journal import Journal, Method
from pyjvm.tools.profile.model import Collection, Event, Profile, Sample, Unit, read_profile
from pyjvm.tools.profile.page import page_text
from pyjvm.tools.profile.stacks import Frame, Tier, Walked, mend
from pyjvm.tools.profile.symbols import source_name
from tests.support.javac import Compilation

COMPILE_WORK = [
    *["-Xbatch", "-XX:CompileThreshold=3000", "-XX:CompileCommand=compileonly,Busy::work"],
]
MAIN, OUTER, INNER, OTHER = (Method("p.C", name, "()V", 9) for name in ("main", "f", "g", "h"))


@pytest.fixture(scope="module")
def busy(tool, tmp_path_factory):
    """The result, and the folder with the files."""
    folder = tmp_path_factory.mktemp("profile")
    classes = Compilation((Path(__file__).with_name("Busy.java"),)).classes()
    options = ["--speedscope", "run.json", "--", *COMPILE_WORK, "-cp", classes, "Busy"]
    return tool("profile", *options, cwd=folder), folder


def test_the_program_keeps_its_output_and_its_status(busy):
    result, _ = busy
    assert (result.status, result.stdout) == (7, "done\n"), result.describe()
    assert re.search(r"% +compiled +Busy::work\(long, int\)", result.stderr)


def test_the_page_has_the_run_and_fetches_nothing(busy):
    page = (busy[1] / "profile.html").read_text()
    data = json.loads(re.search(r'type="application/json">(.*?)</script>', page)[1])
    functions = {(f.get("owner"), f["name"]): f for f in data["functions"]}
    work = functions["Busy", "work"]
    unit = next(unit for unit in work["units"] if "c" in unit)
    assert work["invocations"] > 0 and work["back_edges"] > 0
    assert any(line.endswith("Busy::mix inlined") for line in unit["decisions"])
    assert any("allocation: replaced by its fields" in line for line in unit["decisions"])
    assert "c2.Busy.work" in unit["c"].replace(".osr", "")
    kinds = {kind for _, f, kind, *_ in data["events"] if data["functions"][f] is work}
    assert {"stubs", "compiled"} <= kinds
    assert any(is_full for _, _, is_full, _, _ in data["collections"])
    assert not re.search(r"https?:|\bsrc=|\bhref=|url\(", page)


def test_the_speedscope_file_has_stacks_from_the_root(busy):
    document = json.loads((busy[1] / "run.json").read_text())
    names = [frame["name"].partition(" ")[0] for frame in document["shared"]["frames"]]
    main = next(profile for profile in document["profiles"] if profile["name"] == "main")
    assert (main["type"], main["unit"]) == ("sampled", "milliseconds")
    assert len(main["samples"]) == len(main["weights"])
    assert sum(main["weights"]) == pytest.approx(main["endValue"])
    stacks = [[names[index] for index in stack] for stack in main["samples"]]
    assert ["Busy::main", "Busy::work"] in [stack[:2] for stack in stacks]


def test_a_program_that_is_ended_from_outside_still_gives_a_page(tool, javac, tmp_path):
    text = 'class Wait { void main() throws Exception { IO.println("up"); Thread.sleep(9999999); }}'
    words = [*tool.words, "profile", "--no-code", "--", "-cp", javac({"Wait": text}), "Wait"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(words, cwd=tmp_path, env=tool.environment(), **pipes) as process:
        assert process.stdout.readline() == b"up\n"
        process.terminate()
    assert process.returncode == 128 + signal.SIGTERM
    assert "was killed" not in (tmp_path / "profile.html").read_text()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["-o", "no/such/page.html", "--", "-version"], "no/such is not a folder"),
        (["--interval", "nan", "--", "-version"], "not a number"),
        (["--", "-Xbogus", "Main"], "the VM did not start"),
    ],
)
def test_bad_input_is_named(tool, tmp_path, arguments, message):
    result = tool("profile", *arguments, cwd=tmp_path)
    assert result.status in (1, 2) and message in result.stderr
    assert list(tmp_path.iterdir()) == []


def test_a_journal_that_was_cut_off_is_read_up_to_there(tmp_path):
    file = tmp_path / "journal"
    file.write_text(
        '["sample",1000000,1000000,0,"main","native",0,"",0,0]\n'
        '["sample",4000000,3000000,1000000,"main","stubs",[8,"p/C","f","()V",9],"",0,0]\n'
        '["sample",5000000,10'
    )
    profile = read_profile(Journal(file), "")
    assert not profile.is_complete
    assert [(s.weight, [str(f.function) for f in s.stack]) for s in profile.samples] == [
        (1, ["[start-up]"]),
        (1, ["[collection]", "p.C::f"]),
        (2, ["p.C::f"]),
    ]


def walked(*frames):
    """Each frame is a method, a bci, and its depth if it is compiled."""
    return [
        Walked(m, Tier.COMPILED if depth else Tier.STUBS, bci, depth) for m, bci, depth in frames
    ]


@pytest.mark.parametrize(
    ("frames", "found", "expected"),
    [
        # It is still there; it has called another; it has returned; and then called another.
        (walked((OUTER, 5, 0), (MAIN, 3, 0)), OUTER, [OUTER, MAIN]),
        (walked((INNER, 0, 0), (OUTER, 5, 0), (MAIN, 3, 0)), OUTER, [OUTER, MAIN]),
        (walked((OUTER, 5, 0), (MAIN, 3, 0)), INNER, [INNER, OUTER, MAIN]),
        (walked((OTHER, 0, 0), (OUTER, 5, 0), (MAIN, 3, 0)), INNER, [INNER, OUTER, MAIN]),
    ],
)
def test_the_top_of_a_stack_is_what_the_signal_found(frames, found, expected):
    assert [frame.function for frame in mend(frames, Tier.STUBS, found)] == expected


def test_inlined_frames_stay_above_their_unit():
    frames = walked((OTHER, 0, 1), (INNER, 2, 1), (OUTER, 5, 2), (MAIN, 3, 0))
    expected = [(INNER, Tier.INLINED), (OUTER, Tier.COMPILED), (MAIN, Tier.STUBS)]
    assert mend(frames, Tier.COMPILED, OUTER) == expected


def test_the_vms_functions_have_the_names_of_their_source():
    assert source_name("__pyx_f_5pyjvm_7tiering_5units_enter_compiled.isra.0") == "enter_compiled"
    assert source_name("memmove") == "memmove"


def made_up_profile():
    """For 60 ms `f` runs on the stubs, and for 30 more as C with `g` inlined. `h` has a thread."""
    main = Frame(MAIN, Tier.LOOP)
    slow = (Frame(OUTER, Tier.STUBS), main)
    fast = (Frame(INNER, Tier.INLINED), Frame(OUTER, Tier.COMPILED), main)
    profile = Profile("pyjvm p.C", 100, is_complete=True)
    profile.samples += [Sample(t, 1, "main", slow if t <= 60 else fast) for t in range(1, 91)]
    profile.samples += [Sample(100, 10, "other", (Frame(OTHER, Tier.LOOP),))]
    profile.events += [Event(60, OUTER, "c2", -1, ""), Event(80, OUTER, "c2", 4, "deopt")]
    profile.collections.append(Collection(20, 22, False, 8 << 20, 1 << 20))
    notes = Notes(["p.C::f @ 1  p.C::g inlined"], "b0:", "if (a < b) return 0;")
    profile.units[OUTER].append(Unit(-1, 2, False, notes.pack()))
    return profile


TOUR = """
const all = (selector) => [...document.querySelectorAll(selector)];
const texts = (selector) => all(selector).map((node) => node.textContent);
const named = (selector, text) => all(selector).find((node) => node.textContent.includes(text));
const boxes = () => all("#flame div").map((box) => (
  `${box.textContent} ${Math.round(100 * box.offsetWidth / box.parentNode.offsetWidth)}`));
const point = (type, share, y = 40) => {
  const { left, top, width } = byId("timeline").getBoundingClientRect();
  const place = { clientX: left + 96 + share * (width - 96), clientY: top + y, bubbles: true };
  byId("timeline").dispatchEvent(new PointerEvent(type, place));
};
const set = (id, type, values) => Object.assign(byId(id), values).dispatchEvent(new Event(type));
const seen = { boxes: boxes(), bands: named("#flame div", "C::f").style.background };
seen.rows = all("tr.method").map((row) => [0, 1, 3].map((i) => row.cells[i].textContent).join(" "));
named("#flame div", "C::g").click();
seen.zoomed = boxes();
point("pointermove", 0.8, 160);
seen.tip = texts("#tip div")[1];
point("pointerdown", 0.605), point("pointerup", 0.905);
seen.range = boxes();
byId("whole-run").click();
set("thread", "change", { selectedIndex: 2 });
seen.thread = boxes();
set("thread", "change", { selectedIndex: 0 });
set("inverted", "change", { checked: true });
seen.inverted = boxes();
set("search", "input", { value: "::G" });
seen.found = [texts("#flame div:not(.dim)"), texts("tr.method b")];
set("search", "input", { value: "" });
named("tr.method", "C::g").click();
named("tr.details button", "C::f").click();
seen.details = texts("tr.details pre");
all("tr.details button").find((button) => button.textContent === "C").click();
seen.c = texts("tr.details pre")[1];
return seen;
"""


def test_the_page_in_a_browser(browse):
    seen = browse(page_text(made_up_profile(), has_notes=True), TOUR)
    assert seen["boxes"] == ["everything 100", "C::main 90", "C::f 90", "C::g 30", "C::h 10"]
    assert "var(--stubs) 0.0% 66.7%, var(--compiled) 66.7% 100.0%" in seen["bands"]
    assert seen["rows"][:2] == ["60.0% 90.0% C::f() p", "30.0% 30.0% C::g() p"]
    assert seen["zoomed"] == seen["range"]
    assert seen["range"] == ["everything 100", "C::main 100", "C::f 100", "C::g 100"]
    assert seen["tip"] == "C::f: deoptimised, for the loop at 4"
    assert seen["thread"] == ["everything 100", "C::h 100"]
    assert seen["inverted"][1:4] == ["C::f 60", "C::main 60", "C::g 30"]
    assert seen["found"] == [["C::g"], ["C::g"]]
    assert "60.0 ms  compiled by c2" in seen["details"][0]
    assert seen["details"][1] == "p.C::f @ 1  p.C::g inlined"
    assert seen["c"] == "if (a < b) return 0;"


def test_a_page_without_samples(browse):
    script = 'return byId("methods").children.length;'
    assert browse(page_text(Profile("pyjvm -version"), has_notes=False), script) == 0
