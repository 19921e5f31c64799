"""The `pyjvm` command stands in for `java`: everyday uses and everyday mistakes."""

import os
import re
import shlex
import shutil
import signal
import subprocess
import sys
import zipfile
from contextlib import contextmanager

import pytest

from tests.support.reference import reference_tool

MAIN = """
package app;
import java.lang.management.ManagementFactory;
public class Main {
    public static void main(String[] args) throws Exception {
        var out = System.out;
        var rest = java.util.List.of(args).subList(Math.min(1, args.length), args.length);
        switch (args.length == 0 ? "hello" : args[0]) {
            case "hello" -> out.println("hello");
            case "echo" -> out.println(rest);
            case "props" -> out.println(rest.stream().map(System::getProperty).toList());
            case "env" -> out.println(System.getenv(args[1]));
            case "options" -> out.println(ManagementFactory.getRuntimeMXBean().getInputArguments());
            case "lib" -> out.println(lib.Lib.name());
            case "load" -> out.println(Class.forName(args[1]).getModule());
            case "heap" -> out.println(Math.round(Runtime.getRuntime().maxMemory() / 0x1p30));
            case "cpus" -> out.println(Runtime.getRuntime().availableProcessors());
            case "assert" -> { assert false : "checked"; out.println("unchecked"); }
            case "open" -> out.println(String.class.getDeclaredField("value").trySetAccessible());
            case "cat" -> System.in.transferTo(out);
            case "flood" -> { while (!out.checkError()) out.println("y"); System.exit(7); }
            case "throw" -> throw new IllegalStateException("boom");
            case "compile" -> javax.tools.ToolProvider.getSystemJavaCompiler().name();
            case "window" -> new java.awt.Frame();
            case "record" -> new jdk.jfr.Recording();
            default -> {
                Runtime.getRuntime().addShutdownHook(new Thread(() -> out.println("hook")));
                if (args[0].equals("exit")) System.exit(Integer.parseInt(args[1]));
                if (args[0].equals("halt")) Runtime.getRuntime().halt(9);
                out.println("ready");
                if (args[0].equals("sleep")) Thread.sleep(600_000);
                while (args[0].equals("spin")) {}
            }
        }
    }
}"""
SOURCES = {
    "app/Main": MAIN,
    "lib/Lib": """
        package lib;
        public class Lib {
            public static String name() { return Lib.class.getClassLoader() == null ? "boot" : ""; }
        }""",
    "Plain": 'class Plain { void main() { IO.println("plain"); } }',
    "Forms": """
        class StaticBare { static void main() { IO.println("static"); } }
        class Both {
            static void main() {}
            void main(String[] args) { IO.println(args.length); }
        }
        class Inherits extends StaticBare { static { IO.println("initialised"); } }
        interface Greets { default void main() { IO.println(getClass()); } }
        class ByDefault implements Greets {}
        class Refuses { Refuses() { throw new Error(); } void main() {} }
        class Broken { static { if (true) throw new RuntimeException(); } static void main() {} }
        class NoMain {}""",
}
MODULE = {
    "module-info": "module demo {}",
    "demo/Hi": "package demo; class Hi { static void main() { IO.println(Hi.class.getModule()); }}",
}
ODD_FOLDER = "café 日本 100%"
APP = "-jar app.jar"


def write(path, data):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(data)


def write_jar(path, manifest, entries):
    path.parent.mkdir(exist_ok=True)
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as jar:
        jar.writestr("META-INF/MANIFEST.MF", f"Manifest-Version: 1.0\n{manifest}\n")
        for name, data in entries.items():
            jar.writestr(name, data)


@pytest.fixture(scope="module")
def folder(javac, tmp_path_factory):
    """Classes, jars, modules and argument files, whole and damaged."""
    root = tmp_path_factory.mktemp("launcher")
    classes = shutil.copytree(javac(SOURCES), root / "classes")
    shutil.copytree(javac(MODULE), root / "mods/demo")
    needy = {**MODULE, "module-info": "module demo { requires jdk.compiler; }"}
    shutil.copytree(javac(needy), root / "needy/demo")
    app, lib = ({n: (classes / n).read_bytes()} for n in ("app/Main.class", "lib/Lib.class"))
    runnable = "Main-Class: app.Main\n"
    write_jar(root / "app.jar", runnable + "Class-Path: absent.jar my%20libs/lib.jar\n", app)
    write_jar(root / "my libs/lib.jar", "", lib)
    write_jar(root / "bare.jar", "", app)
    write_jar(root / ODD_FOLDER / "app.jar", runnable, app)
    write_jar(root / "opens.jar", runnable + "Add-Opens: java.base/java.lang\n", app)
    write_jar(root / "agent.jar", runnable + "Launcher-Agent-Class: app.Main\n", app)
    whole, plain = (root / "app.jar").read_bytes(), (classes / "Plain.class").read_bytes()
    write(root / "prefixed.jar", b"#!/bin/sh\n" + whole)
    write(root / "truncated.jar", whole[: len(whole) // 2])
    write(root / "truncated/Plain.class", plain[:-20])
    write(root / "future/Plain.class", plain[:6] + b"\0\x63" + plain[8:])
    write(root / "args.txt", b'# comment\r\n-Da="one two"\r\n-cp classes app.Main props\r\n')
    write(root / "Script.java", b'void main(String[] args) { IO.println("ran " + args[0]); }')
    write(root / "old-jdk/release", b'JAVA_VERSION="17.0.2"\n')
    write(root / "hollow-jdk/release", b'JAVA_VERSION="25"\n')
    return root


def run(command, line, folder):
    """Run a command line, which may start with NAME=value words."""
    words, variables = shlex.split(line), {}
    while words and re.match(r"[A-Z_]+=", words[0]):
        name, _, variables[name] = words.pop(0).partition("=")
    return command(*words, env=variables, cwd=folder)


@pytest.mark.parametrize(
    "line",
    [
        f"{APP} lib",
        "-cp 'bare.jar:my libs/*' app.Main lib",
        "-cp nowhere.jar::classes Plain",
        "CLASSPATH=classes app/Main",
        "CLASSPATH=bare.jar --class-path=classes app.Main lib",
        f"-jar '{ODD_FOLDER}/app.jar'",
        "-jar -Da=1 prefixed.jar props a",
        "-jar opens.jar open",
        "'-Xbootclasspath/a:none:my libs/lib.jar' -jar app.jar lib",
        "-Xbootclasspath/a:classes -jar app.jar lib",
        "--patch-module java.base=classes -cp bare.jar app.Main load lib.Lib",
        "-p mods -m demo/demo.Hi",
        "-p mods --describe-module demo",
        "-p mods --validate-modules",
        f"--add-opens java.base/java.lang=ALL-UNNAMED {APP} open",
        f"{APP} open",
        "@args.txt a @args.txt",
        f"{APP} echo '' 'é 😀' -h @args.txt",
        f"-Da=old '-Da=déjà vu=1' -Db {APP} props a b c sun.java.command java.class.path",
        f"\"JAVA_TOOL_OPTIONS=-Da='x y' -Db=env\" -Db=line {APP} props a b",
        "'JDK_JAVA_OPTIONS=-cp classes -Da=env -Db=env' -Db=line app.Main props a b",
        f"_JAVA_OPTIONS=-Da=last -Da=line {APP} props a",
        "-Xss2m -ea:app... -cp classes --add-modules java.sql -p mods -Dx app.Main options",
        f"-ea {APP} assert",
        f"-ea -da:app... {APP} assert",
        f"-Xmx2G -Xms64m {APP} heap",
        f"-XX:ActiveProcessorCount=5 {APP} cpus",
        f"-server -XX:+UseG1GC -XX:TieredStopAtLevel=1 -XX:G1ReservePercent=5 -Xshare:auto {APP}",
        f"-XX:+NoSuchFlag -XX:+IgnoreUnrecognizedVMOptions {APP}",
        f"-Dcom.sun.management.jmxremote -Djava.rmi.server.hostname=127.0.0.1 {APP}",
        f"--dry-run {APP}",
        f"LC_ALL=C {APP} props file.encoding native.encoding",
        f"LC_ALL= LANG=C {APP} env LC_CTYPE",
        f"{APP} return",
        f"{APP} exit -2",
        f"{APP} halt",
        f"{APP} throw",
        *(f"-cp classes {name}" for name in ("StaticBare", "Both", "Inherits", "ByDefault")),
        *(f"-cp classes {name}" for name in ("Refuses", "Broken")),
    ],
)
def test_same_as_java(pyjvm, hotspot, folder, line):
    actual, expected = (run(command, line, folder) for command in (pyjvm, hotspot))
    actual.assert_same_as(expected)
    assert actual.stderr.splitlines()[:1] == expected.stderr.splitlines()[:1]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("", "Usage: pyjvm"),
        ("-cp classes Nope", "main class Nope"),
        ("-cp classes/app Main", "wrong name"),
        ("-cp classes NoMain", "Main method not found"),
        ("-cp bare.jar app.Main lib", "NoClassDefFoundError: lib/Lib"),
        ("-jar", "-jar requires"),
        ("-jar nope.jar", r"Unable to access jarfile nope\.jar"),
        ("-jar classes", "Unable to access jarfile classes"),
        ("-jar bare.jar", "no main manifest attribute"),
        ("-jar truncated.jar", "Invalid or corrupt jarfile"),
        ("-cp truncated Plain", "ClassFormatError"),
        ("-cp future Plain", "UnsupportedClassVersionError.*version 99"),
        ("@nope.txt", r"could not open `nope\.txt'"),
        ("-cp", "-cp requires"),
        (f"--frobnicate {APP}", "Unrecognized option: --frobnicate"),
        (f"-XX:+PrintGc {APP}", r"Did you mean '-XX:\+PrintGC'"),
        (f"-Xmx2GB {APP}", "Invalid maximum heap size: -Xmx2GB"),
        ("JDK_JAVA_OPTIONS=Plain -cp classes", "JDK_JAVA_OPTIONS may hold options"),
        (f"-Djava.system.class.loader=Nope {APP}", "initialization of VM.*Nope"),
        (f"--java-home old-jdk {APP}", r"holds Java 17\.0\.2.*--java-home"),
        (f"PYJVM_JAVA_HOME=classes {APP}", "not the home of a JDK"),
        (f"--java-home=hollow-jdk {APP}", "initialization of VM.*libjimage"),
        ("Script.java", "lacks the module jdk.compiler.*--java-home"),
        ("com.sun.tools.javac.Main", "lacks the module jdk.compiler.*--java-home"),
        ("-m jdk.jshell/x.Y", "lacks the module jdk.jshell.*--java-home"),
        ("-p needy -m demo/demo.Hi", "lacks the modules .*jdk.compiler.*--java-home"),
        (f"{APP} load jdk.dynalink.Namespace", "lacks the module jdk.dynalink.*--java-home"),
        (f"{APP} compile", "lacks the module jdk.compiler.*--java-home"),
        (f"-javaagent:app.jar {APP}", "does not support Java agents"),
        ("-jar agent.jar", "does not support Java agents"),
        (f"-agentlib:jdwp=help {APP}", "does not support JVMTI"),
        (f"-XX:StartFlightRecording {APP}", "does not support the flight recorder"),
        (f"{APP} record", "Flight Recorder is not supported"),
        (f"{APP} window", "does not support windows"),
    ],
)
def test_mistakes_get_a_message(pyjvm, folder, line, message):
    result = run(pyjvm, line, folder)
    assert result.status == 1, result.describe()
    assert re.search(message, result.stderr, re.DOTALL), result.describe()
    assert "Traceback" not in result.stderr


def test_the_default_class_path_is_the_working_folder(pyjvm, folder):
    assert pyjvm("Plain", cwd=folder / "classes").checked().stdout == "plain\n"


def test_standard_input(pyjvm, folder):
    text = "é\r\n" * 50_000
    assert pyjvm(*APP.split(), "cat", cwd=folder, stdin=text).checked().stdout == text


@pytest.mark.parametrize(
    ("option", "stream", "pattern"),
    [
        ("-version", "stderr", r'version "25.*pyjvm.*mixed mode'),
        ("--version", "stdout", r"openjdk 25.*pyjvm"),
        ("--help", "stdout", "Usage: pyjvm.*-Xtemplate"),
        ("-?", "stderr", "Usage: pyjvm"),
        ("--help-extra", "stdout", r"-XX:\+PrintCompilation"),
        ("--list-modules", "stdout", r"java\.base@25"),
        ("-Xmx64m -XshowSettings:vm -version", "stderr", r"Max\. Heap Size: 64\.00M"),
        ("-Xmx64m -XX:+PrintFlagsFinal -version", "stdout", "MaxHeapSize += 67108864"),
        ("-verbose:class -version", "stdout", r"java\.lang\.Object"),
    ],
)
def test_queries(pyjvm, option, stream, pattern):
    assert re.search(pattern, getattr(pyjvm(*option.split()).checked(), stream), re.DOTALL)


def test_a_source_file_runs_on_a_full_jdk(pyjvm, jdk, folder):
    assert pyjvm("--java-home", jdk, "Script.java", "x", cwd=folder).checked().stdout == "ran x\n"


def test_javac_writes_the_same_bytes(pyjvm, hotspot, folder, tmp_path):
    outputs = []
    for command, target in ((pyjvm.with_full_jdk(), tmp_path / "a"), (hotspot, tmp_path / "b")):
        command("com.sun.tools.javac.Main", "-d", target, folder / "Script.java").checked()
        outputs.append((target / "Script.class").read_bytes())
    assert outputs[0] == outputs[1]


def test_a_compressed_image(pyjvm, folder, tmp_path):
    home = tmp_path / "home"
    jlink = [reference_tool("jlink"), "--add-modules=java.base", "--compress=zip-1"]
    subprocess.run([*jlink, "--output", home], check=True)
    result = pyjvm("--java-home", home, "-cp", folder / "classes", "Plain")
    assert result.checked().stdout == "plain\n"


def test_start_up_imports_little(pyjvm, folder):
    """Each of these modules takes a millisecond or more."""
    code = "import pyjvm.launcher.command as command; command.main()"
    python = type(pyjvm)((sys.executable, "-X", "importtime", "-c"), pyjvm.variables)
    bare, full = (python(text, *APP.split(), cwd=folder).checked() for text in ("pass", code))
    imported = [set(re.findall(r"\| +([\w.]+)$", run.stderr, re.M)) for run in (bare, full)]
    assert full.stdout == "hello\n"
    assert {name.partition(".")[0] for name in imported[1] - imported[0]} == {"pyjvm"}


def test_the_python_api_imports_no_large_module(pyjvm):
    code = "import pyjvm, sys; pyjvm.JVM().load('java.lang.Math').abs(1); print(*sys.modules)"
    python = type(pyjvm)((sys.executable, "-c"), pyjvm.variables)
    texts = "import sys; print(*sys.modules)", code
    bare, full = (set(python(text).checked().stdout.split()) for text in texts)
    large = {"collections", "contextlib", "enum", "functools", "importlib", "re", "typing"}
    assert (full - bare) & large == set()


@contextmanager
def started(command, folder, action):
    """The application, once it has printed its first line."""
    with subprocess.Popen(
        [*command.words, *APP.split(), action],
        cwd=folder,
        env=command.environment(),
        stdout=subprocess.PIPE,
        text=True,
        # A background job starts with SIGINT ignored, and nohup ignores SIGHUP.
        preexec_fn=lambda: [
            signal.signal(s, signal.SIG_DFL) for s in (signal.SIGINT, signal.SIGHUP)
        ],
    ) as process:
        try:
            assert process.stdout.readline()
            yield process
        finally:
            process.kill()


@pytest.mark.parametrize(
    ("number", "action"),
    [(signal.SIGTERM, "sleep"), (signal.SIGHUP, "sleep"), (signal.SIGINT, "spin")],
)
def test_signals_run_the_hooks(pyjvm, folder, number, action):
    with started(pyjvm, folder, action) as process:
        process.send_signal(number)
        assert process.wait(60) == 128 + number
        assert process.stdout.read() == "hook\n"


def test_xrs_leaves_signals_alone(pyjvm, folder):
    with started(pyjvm.with_options("-Xrs"), folder, "sleep") as process:
        process.send_signal(signal.SIGINT)
        assert process.wait(60) == -signal.SIGINT


def test_sigquit_prints_the_threads_and_goes_on(pyjvm, folder):
    with started(pyjvm, folder, "sleep") as process:
        os.kill(process.pid, signal.SIGQUIT)
        assert any("at app.Main.main" in line for line in process.stdout)
        process.terminate()
        assert process.stdout.read().endswith("hook\n")


def test_a_closed_pipe_is_an_error_that_java_sees(pyjvm, folder):
    with started(pyjvm, folder, "flood") as process:
        process.stdout.close()
        assert process.wait(60) == 7
