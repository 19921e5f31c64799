"""What a short program is spared, and that it is spared only where nobody could tell."""

import pytest

SOURCES = {
    "Exit": """
        public class Exit {
            static Object kept;

            public static void main(String[] arguments) throws Exception {
                Exit.class.getMethod("toString").invoke(Exit.class.getConstructor().newInstance());
                if (arguments.length > 0) {
                    Configure.byHand();
                }
                System.exit(3);
            }
        }""",
    "Configure": """
        import java.util.logging.*;
        class Configure {
            static void byHand() {
                Logger logger = Logger.getLogger("java.lang.Runtime");
                logger.setLevel(Level.ALL);
                logger.getParent().getHandlers()[0].setLevel(Level.ALL);
                Exit.kept = logger;
            }
        }""",
    "Finder": """
        public class Finder extends System.LoggerFinder {
            public System.Logger getLogger(String name, Module module) {
                throw new IllegalStateException("asked");
            }
        }""",
}
LOGGED = "Runtime.exit() called with status: 3"


@pytest.fixture(scope="module")
def classes(javac):
    return javac(SOURCES)


def test_reflection_and_exit_load_no_handles_and_no_loggers(pyjvm, classes):
    result = pyjvm("-verbose:class", "-cp", classes, "Exit")
    assert result.status == 3
    assert "DirectMethodHandleAccessor" in result.stdout
    assert "java.lang.invoke.LambdaForm" not in result.stdout
    assert "jdk.internal.logger" not in result.stdout


def test_exit_is_logged_if_the_program_asks(pyjvm, classes):
    assert LOGGED in pyjvm("-cp", classes, "Exit", "by hand").stderr


def test_exit_is_logged_if_a_file_asks(pyjvm, classes, tmp_path):
    handler = "java.util.logging.ConsoleHandler"
    file = tmp_path / "logging.properties"
    file.write_text(f"handlers={handler}\n{handler}.level=ALL\n.level=ALL\n")
    assert LOGGED in pyjvm(f"-Djava.util.logging.config.file={file}", "-cp", classes, "Exit").stderr


def test_exit_is_logged_without_the_logging_module(pyjvm, classes):
    options = ["--limit-modules", "java.base", "-Djdk.system.logger.level=DEBUG"]
    assert LOGGED in pyjvm(*options, "-cp", classes, "Exit").stderr


def test_exit_asks_a_finder_on_the_class_path(pyjvm, classes, tmp_path):
    (tmp_path / "META-INF/services").mkdir(parents=True)
    (tmp_path / "META-INF/services/java.lang.System$LoggerFinder").write_text("Finder\n")
    assert "logging failed: asked" in pyjvm("-cp", f"{classes}:{tmp_path}", "Exit").stderr


def test_exit_asks_a_finder_in_a_module(pyjvm, classes, javac):
    declaration = "module logs { provides java.lang.System.LoggerFinder with logs.Finder; }"
    module = javac({"module-info": declaration, "logs/Finder": f"package logs;{SOURCES['Finder']}"})
    assert "logging failed: asked" in pyjvm("-p", module, "-cp", classes, "Exit").stderr
