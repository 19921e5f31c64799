"""Running out of heap, and of address space."""

import re

import pytest

from tests.support.vms import Command

SOURCES = {
    "Greedy": """
        import java.util.*;
        import java.util.concurrent.locks.LockSupport;

        public class Greedy {
            static final List<Object> held = new ArrayList<>();

            public static void main(String[] arguments) {
                for (int round = 0; round < 2; round++) {
                    try {
                        while (true) held.add(new byte[1 << 20]);
                    } catch (OutOfMemoryError error) {
                        held.clear();
                        System.out.println(error.getMessage());
                    }
                }
                try {
                    while (arguments.length > 0) Thread.ofPlatform().daemon().start(Greedy::rest);
                } catch (OutOfMemoryError error) {
                    System.out.println(error.getMessage().split(":")[0]);
                }
            }

            static void rest() {
                while (true) LockSupport.park();
            }
        }""",
    "Virtual": """
        import java.util.concurrent.Semaphore;

        public class Virtual {
            static volatile Thread failed;

            public static void main(String[] arguments) throws InterruptedException {
                Semaphore settled = new Semaphore(0), never = new Semaphore(0);
                var builder = Thread.ofVirtual().uncaughtExceptionHandler((thread, error) -> {
                    System.out.println(error);
                    failed = thread;
                    settled.release();
                });
                while (failed == null) {
                    builder.start(() -> {
                        settled.release();
                        never.acquireUninterruptibly();
                    });
                    settled.acquire();
                }
                failed.join();
                System.out.println(failed.getState());
            }
        }""",
}
REFUSALS = "Java heap space\nJava heap space\nunable to create native thread\n"
CLEAR_ERROR = "Could not reserve enough space|OutOfMemoryError|no memory left"


@pytest.fixture(scope="module")
def classes(javac):
    return javac(SOURCES)


def limited(command: Command, megabytes: int) -> Command:
    script = f'ulimit -v {megabytes << 10} && exec "$@"'
    words = ("sh", "-c", script, "sh", *command.words, "-XX:TieredStopAtLevel=0")
    return Command(words, command.variables)


def test_objects_and_threads_are_refused_before_address_space_runs_out(pyjvm, classes):
    result = limited(pyjvm, 1200)("-cp", classes, "Greedy", "threads")
    assert result.checked().stdout == REFUSALS


def test_a_virtual_thread_that_gets_no_stack_ends_with_an_error(pyjvm, classes):
    options = ("-Xmx64m", "-Djdk.virtualThreadScheduler.parallelism=1")
    result = limited(pyjvm, 3000)(*options, "-cp", classes, "Virtual")
    assert result.checked().stdout == (
        "java.lang.OutOfMemoryError: unable to create a stack for a virtual thread\nTERMINATED\n"
    )


@pytest.mark.parametrize("megabytes", range(100, 1000, 100))
def test_little_address_space_gives_the_right_result_or_a_clear_error(pyjvm, classes, megabytes):
    result = limited(pyjvm, megabytes)("-cp", classes, "Greedy", "threads")
    if result.status == 0:
        assert result.stdout == REFUSALS
    else:
        assert result.status == 1, result.describe()
        assert re.search(CLEAR_ERROR, result.stderr), result.describe()


def test_the_first_exhaustion_runs_commands(pyjvm, hotspot, classes):
    commands = ("test %p = $PPID && echo 100%% %x;  echo second;;", "echo third")
    options = ["-Xmx16m", *(f"-XX:OnOutOfMemoryError={command}" for command in commands)]
    ours, theirs = (
        re.sub(r"test \d+", "test PID", vm(*options, "-cp", classes, "Greedy").checked().stdout)
        for vm in (pyjvm, hotspot)
    )
    assert ours == theirs
    assert "\n100% %x\n" in ours
