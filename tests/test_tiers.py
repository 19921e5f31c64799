"""When code changes tier: modes, counters, detectors, the queue and the code cache."""

import re

import pytest

from tests.support.programs import FOLDER, Program

LOG = "-XX:+PrintCompilation"
# Does as its arguments say, and prints each of them once it is done.
SCRIPT = """
import java.lang.management.ManagementFactory;
import java.nio.file.*;

public class Script {
    static int sum;

    static int leaf(int i) { return i * 31; }
    static int work(int i) { return leaf(i) + 1; }
    static int rival(int i) { return i ^ 5; }
    static int third(int i) { return i - 9; }

    static void spin(int turns) {
        for (int i = 0; i < turns; i++) sum += i;
    }

    static void awaitCompiler(int count) throws Exception {
        var compiler = ManagementFactory.getCompilationMXBean();
        long before = compiler.getTotalCompilationTime();
        while (compiler.getTotalCompilationTime() == before) spin(count);
    }

    public static void main(String[] args) throws Exception {
        for (String order : args) {
            int colon = order.indexOf(':'), count = Integer.parseInt(order.substring(colon + 1));
            switch (order.substring(0, colon)) {
                case "work" -> { for (int i = 0; i < count; i++) sum += work(i); }
                case "rival" -> { for (int i = 0; i < count; i++) sum += rival(i); }
                case "third" -> { for (int i = 0; i < count; i++) sum += third(i); }
                case "spin" -> spin(count);
                case "await" -> awaitCompiler(count);
                case "sleep" -> Thread.sleep(count);
                case "clock" -> Files.writeString(Path.of("clock"), Integer.toString(count));
                case "file" -> {
                    while (!Files.exists(Path.of(Integer.toString(count)))) Thread.sleep(5);
                }
                default -> System.gc();
            }
            System.out.println(order);
        }
    }
}
"""
LAZY = """
public class Lazy {
    static class Late {
        static { System.out.println("initialised"); }
        static int value() { return 7; }
    }

    static int square(int i) { return i < 0 ? Missing.value : i * i; }

    public static void main(String[] args) {
        System.out.println("started");
        System.out.println(square(3) + square(4));
        System.out.println(Late.value());
        try {
            square(-1);
        } catch (NoClassDefFoundError error) {
            System.out.println(error);
        }
    }
}
class Missing { static int value; }
"""
# Each path of the loop has run before it is hot. Then it keeps to one, and later to another.
PATHS = """
public class Paths {
    interface Shape { int area(int i); }
    record Square() implements Shape { public int area(int i) { return i * i; } }
    record Line() implements Shape { public int area(int i) { return 0; } }
    record Strip() implements Shape { public int area(int i) { return 2 * i; } }

    static int measure(Shape shape, int i) { return i < 10 ? rare(i) : shape.area(i); }
    static int rare(int i) { return -i; }

    public static void main(String[] args) {
        Shape[] shapes = {new Square(), new Line(), new Strip()};
        long sum = 0;
        for (int i = 0; i < 400_000; i++) {
            sum += measure(shapes[i < 50 ? i % 3 : i / 200_000], i);
        }
        System.out.println("sum " + sum);
    }
}
"""


@pytest.fixture
def script(cold_pyjvm, javac, tmp_path):
    """Runs Script with options and orders, compiling nothing but the methods in `only`."""

    def run(options, orders, only="work", **keywords):
        commands = [f"-XX:CompileCommand=compileonly,Script::{name}" for name in only.split()]
        return cold_pyjvm(
            *[LOG, "-XX:-FinishCompilesAfterExit", *commands, *options.split()],
            *["-cp", javac({"Script": SCRIPT}), "Script", *orders.split()],
            cwd=tmp_path,
            **keywords,
        ).checked()

    return run


def story(result):
    """The orders that were done, and between them what happened to Script's methods above stubs."""
    event = r"^ *\d+ +(c1|c2|decay) +Script::(\w+) \(\d+ bytes\)(.*)$|^(\w+:\d+)$"
    lines = re.findall(event, result.stdout, re.MULTILINE)
    return [re.sub(r" @ \d+", "", " ".join(" ".join(line).split())) for line in lines]


def flag_values(pyjvm, options):
    output = pyjvm(*options.split(), "-XX:+PrintFlagsFinal", "-version").checked().stdout
    return dict(re.findall(r"(\w+) += (\S+)", output))


@pytest.mark.parametrize(
    ("option", "mode"),
    [
        ("-Xint", "interpreted"),
        ("-Xtemplate", "template"),
        ("-Xmixed", "mixed"),
        ("-Xcomp", "compiled"),
    ],
)
def test_the_version_names_the_mode(pyjvm, option, mode):
    assert f"{mode} mode" in pyjvm(option, "-version").checked().stderr


def test_comp_compiles_the_program_before_it_runs_and_changes_nothing(
    cold_pyjvm, hotspot, javac, tmp_path
):
    for file in javac({"Lazy": LAZY}).glob("Lazy*"):
        (tmp_path / file.name).write_bytes(file.read_bytes())
    lines = cold_pyjvm("-Xcomp", LOG, "-cp", tmp_path, "Lazy").checked().stdout.splitlines()
    output = [line for line in lines if " bytes)" not in line]
    assert output == hotspot("-cp", tmp_path, "Lazy").stdout.splitlines()
    before, between, after = re.split(r"(?m)^(?:started|25)$", "\n".join(lines))
    assert re.search(r"stubs java.lang.System::initPhase1 ", before)
    assert re.search(r"c2 +Lazy::main ", before)
    assert re.findall(r"c2 +Lazy::square \(\d+ bytes\)(.*)", between) == [""]
    assert re.search(r"c2 +Lazy::main .* deopt", after)


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ("", ("10000", "4", "2555904")),
        ("-client", ("1500", "1", "163840")),
        ("-client -server", ("10000", "4", "2555904")),
        ("-XX:CompileThreshold=7 -client", ("7", "1", "163840")),
        ("-XX:TieredStopAtLevel=1 -XX:-TieredCompilation", ("10000", "4", "2555904")),
    ],
)
def test_client_and_server_have_their_own_values(pyjvm, options, expected):
    values = flag_values(pyjvm, options)
    names = "CompileThreshold", "TieredStopAtLevel", "InitialCodeCacheSize"
    assert tuple(values[name] for name in names) == expected


@pytest.mark.parametrize(
    ("options", "cold", "more", "tier"),
    [
        ("-client", 500, 2500, "c1"),
        ("-XX:TieredStopAtLevel=2", 4000, 4000, "c1"),
        ("-server", 4000, 4000, "c2"),
        ("-XX:-TieredCompilation", 8000, 5000, "c2"),
        ("-XX:CompileThreshold=777", 777, 1, "c2"),
    ],
)
def test_a_method_is_compiled_once_it_passes_its_threshold(script, options, cold, more, tier):
    # Without its callee, which would take a share of the sampled counts.
    result = script(f"-Xbatch {options}", f"rival:{cold} rival:{more}", only="rival")
    assert story(result) == [f"rival:{cold}", f"{tier} rival", f"rival:{more}"]


def test_cached_code_waits_for_a_threshold_that_was_given(script):
    options, orders = "-Xbatch -XX:CompileThreshold=900", "work:900 work:1"
    script(options, orders)
    assert story(script(options, orders)) == ["work:900", "c2 work cached", "work:1"]
    assert story(script("-Xbatch", "work:5000")) == ["c2 work cached", "work:5000"]


def test_calls_and_back_edges_count_together(script):
    result = script("-Xbatch -XX:CompileThreshold=1000", "spin:998 spin:0 spin:0", only="spin")
    assert story(result) == ["spin:998", "spin:0", "c2 spin", "spin:0"]


def test_a_hot_loop_asks_for_osr(script):
    result = script("-Xbatch -XX:CompileThreshold=1000", "spin:5000", only="spin")
    assert story(result)[0] == "c2 spin osr"


def test_a_method_that_cannot_be_compiled_runs_on_and_the_log_says_why(script):
    result = script("-Xbatch", "work:20000", env={"CC": "false"})
    assert re.search(r"Script::work \(\d+ bytes\) not compiled: false failed", result.stdout)
    assert story(result) == ["work:20000"]


DECAY = "-Xbatch -XX:CompileThreshold=10000 -XX:CounterClockFile=clock -XX:+PrintCounterDecay"


def story_of_work(result):
    return [line for line in story(result) if not line.startswith(("decay main", "decay leaf"))]


def test_an_idle_method_loses_half_its_count_in_a_half_life(script):
    result = script(DECAY, "work:7000 clock:29 gc:0 clock:30 gc:1 work:6500 work:1 clock:60 gc:2")
    assert story_of_work(result) == [
        *["work:7000", "clock:29", "gc:0", "clock:30", "decay work invocations: 3500", "gc:1"],
        *["work:6500", "c2 work", "work:1", "clock:60", "gc:2"],
    ]


def test_one_collection_makes_up_for_several_half_lives(script):
    result = script(f"{DECAY} -XX:CounterHalfLifeTime=5", "work:8000 clock:17 gc:0")
    assert "decay work invocations: 1000" in story(result)


def test_the_real_clock_is_the_default(script):
    options = "-XX:CompileThreshold=10000 -XX:CounterHalfLifeTime=1 -XX:+PrintCounterDecay"
    assert "decay work" in " ".join(story(script(options, "work:8000 sleep:1000 gc:0")))


def test_without_decay_counts_are_absolute(script):
    result = script(f"{DECAY} -XX:-UseCounterDecay", "work:7000 clock:90 gc:0 work:3000 work:1")
    assert story(result) == ["work:7000", "clock:90", "gc:0", "work:3000", "c2 work", "work:1"]


def test_sampling_finds_what_takes_time_and_not_what_is_counted(script):
    options = "-Xbatch -XX:HotSpotDetection=sampling"
    result = script(options, "await:1000000", only="spin")
    assert story(result)[0].startswith("c2 spin")
    rarely = script(f"{options} -XX:HotSpotSamplingInterval=1000000", "work:1000000")
    assert story(rarely) == ["work:1000000"]


def test_a_trace_has_the_recorded_path_and_grows_at_a_hot_side_exit(cold_pyjvm, hotspot, javac):
    program = "-cp", javac({"Paths": PATHS}), "Paths"
    result = cold_pyjvm(
        *["-Xbatch", "-XX:HotSpotDetection=trace", LOG, "-XX:+PrintInlining"],
        *["-XX:CompileCommand=compileonly,Paths::main", *program],
    ).checked()
    _, first, second, *_ = re.split(r"Paths::main .* trace (?:recorded|extended)", result.stdout)
    assert re.search(r"c2 +Paths::main .* osr", first)
    inlined = [set(re.findall(r"Paths\$?(\w*::\w+) inlined", text)) for text in (first, second)]
    assert "Square::area" in inlined[0]
    assert not inlined[0] & {"::rare", "Line::area", "Strip::area"}
    assert {"Square::area", "Line::area"} <= inlined[1]
    assert result.stdout.endswith(hotspot(*program).stdout)


@pytest.mark.parametrize("name", ["LateException", "LateSubclass", "OsrLiveValues", "RareEscape"])
@pytest.mark.parametrize(
    "options",
    [
        "-Xcomp",
        "-Xbatch -XX:HotSpotDetection=sampling",
        "-Xbatch -XX:HotSpotDetection=trace -XX:CompileThreshold=500 -XX:+CollectAtEveryChance",
    ],
)
def test_programs_do_the_same_whatever_has_them_compiled(pyjvm, hotspot, tmp_path, name, options):
    program = Program(FOLDER / "tiers" / f"{name}.java")
    vm = pyjvm.with_options(f"-XX:CompileCommand=compileonly,{name}*::*", *options.split())
    program.run(vm, tmp_path / "ours").assert_same_as(program.run(hotspot, tmp_path / "oracle"))


@pytest.fixture
def gated_compiler(tmp_path):
    """A C compiler that makes the files 1, 2 and so on as it starts, then waits for `clock`."""
    file = tmp_path / "gated"
    file.write_text(
        f"#!/bin/sh\ncd {tmp_path}\nn=1; until mkdir $n 2>/dev/null; do n=$((n + 1)); done\n"
        "i=0; until [ -e clock ] || [ $i = 3000 ]; do sleep 0.02; i=$((i + 1)); done\n"
        'exec cc "$@"\n'
    )
    file.chmod(0o755)
    return {"CC": str(file)}


def test_the_program_runs_on_and_the_hottest_method_goes_first(script, gated_compiler):
    orders = "work:2000 file:1 rival:2000 third:90000 clock:0 file:3 await:0 sleep:300"
    options = "-XX:CICompilerCount=1 -XX:CompileThreshold=1000"
    events = story(script(options, orders, only="work rival third", env=gated_compiler))
    assert [event for event in events if "c2" in event] == ["c2 work", "c2 third", "c2 rival"]
    assert events.index("third:90000") < events.index("c2 work")


def test_several_compilers_work_at_once(script, gated_compiler):
    orders = "work:2000 file:1 rival:2000 file:2 third:2000 file:3 clock:0"
    options = "-XX:CICompilerCount=3 -XX:CompileThreshold=1000"
    result = script(options, orders, only="work rival third", env=gated_compiler)
    assert story(result)[:6] == orders.split()[:6]


@pytest.mark.parametrize(
    ("command", "compiled", "is_inlined"),
    [
        ("quiet", {"c2 leaf", "c2 work"}, True),
        ("exclude,Script::leaf", {"c2 work"}, False),
        ("exclude,Scr*.le*(J)I", {"c2 leaf", "c2 work"}, True),
        ("dontinline,*::leaf(I)I", {"c2 leaf", "c2 work"}, False),
    ],
)
def test_compile_commands(script, command, compiled, is_inlined):
    options = f"-Xbatch -XX:CompileThreshold=500 -XX:+PrintInlining -XX:CompileCommand={command}"
    result = script(options, "work:600 rival:600", only="work leaf")
    assert set(story(result)) == {*compiled, "work:600", "rival:600"}
    assert ("not inlined" not in result.stdout) == is_inlined


def test_print_shows_the_code_of_the_methods_named(script):
    options = "-Xbatch -XX:CompileThreshold=500 -XX:CompileCommand=print,Script::rival"
    output = script(options, "work:600 rival:600", only="work rival").stdout
    assert re.findall(r"@0 (\S+)\n", output) == ["Script::rival"]
    assert "ixor" in output
    assert "#include" in output


def code_cache(result):
    return {name: int(size) for name, size in re.findall(r"(\w+)=(\d+)Kb", result.stdout)}


def test_the_code_cache_counts_stubs_and_modules(script):
    result = script("-Xbatch -XX:+PrintCodeCache -XX:InitialCodeCacheSize=5m", "work:20000")
    sizes = code_cache(result)
    assert sizes["size"] == 240 * 1024
    assert min(sizes["stubs"], sizes["modules"]) > 0
    assert sizes["used"] - sizes["stubs"] - sizes["modules"] in (0, 1)
    assert sizes["committed"] == 5 * 1024 + sizes["modules"]
    assert result.stderr == ""


@pytest.mark.parametrize("options", ["-Xtemplate", "-Xbatch -XX:CompileThreshold=300"])
def test_when_the_code_cache_is_full_the_program_runs_on_with_one_warning(script, options):
    options += " -XX:ReservedCodeCacheSize=64k -XX:+PrintCodeCache"
    result = script(options, "work:20000 rival:20000 third:20000", only="work rival third")
    assert story(result)[-1] == "third:20000"
    assert result.stderr.count("CodeCache is full") == 1
    assert 32 < code_cache(result)["used"] <= 64


def test_a_module_that_does_not_fit_is_not_loaded(script):
    options = "-Xbatch -XX:CompileThreshold=1000 -XX:+PrintCodeCache"
    assert code_cache(script(options, "work:20000"))["modules"] > 2
    result = script(f"{options} -XX:ReservedCodeCacheSize=2k", "work:20000")
    assert story(result) == ["work:20000"]
    assert result.stderr.count("CodeCache is full") == 1


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("-XX:HotSpotDetection=luck", "one of counter, sampling, trace"),
        ("-XX:CounterHalfLifeTime=0", "Invalid CounterHalfLifeTime"),
        ("-XX:InitialCodeCacheSize=2m -XX:ReservedCodeCacheSize=1m", "Must be at least"),
        ("-XX:CompileCommand=exclud,A::b", "one of exclude, compileonly"),
        ("-XX:CompileCommand=exclude", "write exclude,pkg.Class::method"),
        ("-XX:CompileCommandFile=/missing", "cannot read /missing"),
    ],
)
def test_bad_values_are_refused(pyjvm, options, message):
    result = pyjvm(*options.split(), "-version")
    assert result.status == 1
    assert message in result.stderr
