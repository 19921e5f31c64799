"""Ctrl-C, time limits, the GIL, Java's output, and what a VM must leave alone."""

import contextlib
import faulthandler
import io
import json
import locale
import os
import signal
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from pyjvm import JVM
from tests.support.folders import ROOT
from tests.support.guests import guest_classes, run_alone, wait_until
from tests.support.vms import TIERS, Command

RUNNING = ["spin", "recurse", "library", "allocate", "holdLocks"]
SWALLOWING = ["swallow", "swallowInFinally", "swallowInLibrary", "swallowWrapped"]
WAITING = ["sleep", "waitOn", "park", "take", "join", "accept", "readPipe"]
DELAY = 0.02
PROMPTLY = 0.1
TRIES = 20


@pytest.fixture(scope="module")
def start():
    """Gives one VM for each tier."""
    vms = {}

    def vm_for(tier):
        if tier not in vms:
            vms[tier] = JVM(guest_classes(), TIERS[tier], redirect_output=False)
            vms[tier].load("Endless").count(1_000_000)
        return vms[tier]

    yield vm_for
    for vm in vms.values():
        vm.close()


@pytest.fixture
def guest(start):
    return start("mixed")


def assert_ends_promptly(call, error, cause):
    """A busy machine may delay some tries, but not all."""
    delays = []
    while len(delays) < TRIES and min(delays, default=PROMPTLY) >= PROMPTLY:
        started = time.monotonic()
        with pytest.raises(error), cause():
            call()
        delays.append(time.monotonic() - started - DELAY)
    assert 0 <= min(delays) < PROMPTLY, delays


@pytest.mark.parametrize(
    ("tier", "name"),
    [(tier, name) for tier in ("loop", "stubs", "batch") for name in RUNNING + SWALLOWING]
    + [("mixed", name) for name in WAITING],
)
def test_a_limit_ends_a_call_and_the_vm_is_still_usable(start, tier, name):
    vm = start(tier)
    endless = vm.load("Endless")
    assert_ends_promptly(getattr(endless, name), TimeoutError, lambda: vm.limit(seconds=DELAY))
    assert endless.caught == 0
    assert endless.isUsable()


def test_a_limit_ends_a_compiled_loop_that_counts(start):
    vm = start("batch")
    nest = vm.load("Endless").nest
    assert len({nest(100) for _ in range(100)}) == 1
    assert_ends_promptly(lambda: nest(2**31 - 1), TimeoutError, lambda: vm.limit(seconds=DELAY))


@contextlib.contextmanager
def control_c():
    timer = threading.Timer(DELAY, os.kill, [os.getpid(), signal.SIGINT])
    timer.start()
    try:
        yield
    finally:
        timer.join()


def press_control_c(classes, *options):
    signal.signal(signal.SIGINT, signal.default_int_handler)
    with JVM(classes, options) as vm:
        endless = vm.load("Endless")
        endless.count(1_000_000)
        calls = [getattr(endless, name) for name in ("swallow", "holdLocks", "sleep", "accept")]
        calls += [lambda: time.sleep(60), lambda: endless.callForever(lambda: time.sleep(60))]
        for call in calls:
            assert_ends_promptly(call, KeyboardInterrupt, control_c)
        assert endless.caught == 0
        assert endless.cleaned > 0
        assert endless.isUsable()


@pytest.mark.parametrize("tier", ["loop", "stubs", "batch"])
def test_control_c_raises_keyboard_interrupt(pyjvm, tier):
    run_alone(pyjvm, press_control_c, guest_classes(), *TIERS[tier]).checked()


@pytest.mark.parametrize("name", ["enterMonitor", "enterLock"])
def test_a_limit_ends_the_wait_for_a_lock(guest, name):
    endless = guest.load("Endless")
    release = endless.holdElsewhere()
    assert_ends_promptly(getattr(endless, name), TimeoutError, lambda: guest.limit(DELAY))
    release.countDown()
    assert endless.caught == 0
    assert endless.isUsable()


def test_an_initializer_that_was_cut_short_runs_again(guest):
    endless = guest.load("Endless")
    with pytest.raises(TimeoutError), guest.limit(DELAY):
        endless.initialize()
    endless.initializerSpins = False
    assert endless.initialize() == 42


def test_limits_nest_and_belong_to_one_thread(guest):
    sleep = guest.load("java.lang.Thread").sleep
    with pytest.raises(TimeoutError), guest.limit(DELAY), guest.limit(float("inf")):
        sleep(60_000)
    with guest.limit(60):
        with pytest.raises(TimeoutError), guest.limit(0):
            sleep(60_000)
        sleep(30)
    with guest.limit(0), ThreadPoolExecutor() as pool:
        assert pool.submit(sleep, 30).result() is None


def test_a_limit_passes_through_callbacks(guest):
    endless = guest.load("Endless")

    def swallow():
        with contextlib.suppress(TimeoutError):
            endless.spin()

    for callback in (endless.spin, swallow, lambda: None):
        with pytest.raises(TimeoutError), guest.limit(DELAY):
            endless.callForever(callback)
    assert endless.caught == 0


@pytest.mark.parametrize("seconds", [-1, float("nan")])
def test_a_limit_must_make_sense(guest, seconds):
    with pytest.raises(ValueError, match="time limit"):
        guest.limit(seconds)


@pytest.mark.parametrize("tier", ["loop", "stubs", "batch"])
def test_python_runs_while_java_computes(start, tier):
    """The call ends only when a Python thread, which needs the GIL, tells it to."""
    relay = start(tier).load("Relay")
    with ThreadPoolExecutor() as pool:
        calls = [pool.submit(relay.spinUntilTold) for _ in range(3)]
        wait_until(lambda: relay.spinning() == len(calls))
        relay.tell()
    assert [call.result() for call in calls] == [None] * len(calls)


def test_collections_and_the_gil_do_not_deadlock():
    with JVM(guest_classes(), ["-Xmx16m"]) as vm:
        hoarder, streams = vm.load("Hoarder"), vm.load("java.util.stream.IntStream")

        def work(_):
            doubled = streams.range(0, 40).parallel().map(lambda n: n * hoarder.makeGarbage(2))
            return doubled.sum()

        with ThreadPoolExecutor(4) as pool:
            assert set(pool.map(work, range(16))) == {2 * sum(range(40))}
        assert vm.stats()["collections"]["young"] > 10


def process_settings():
    status = Path("/proc/self/status").read_text().splitlines()
    masks = [line.split() for line in status if line.startswith(("SigBlk", "SigIgn", "SigCgt"))]
    standard_signals = [int(mask, 16) & 0x7FFFFFFF for _, mask in masks]
    return standard_signals, locale.setlocale(locale.LC_ALL), os.fstat(1)[:3]


def leave_the_process_alone(classes):
    received = []
    for number in (signal.SIGCHLD, signal.SIGTERM, signal.SIGQUIT, signal.SIGALRM):
        signal.signal(number, lambda number, _: received.append(number))
    vm = JVM(classes, ["-Xbatch"])
    faulthandler.enable()
    before = process_settings()
    with JVM(classes) as other:
        assert other.load("java.lang.ProcessBuilder")(["true"]).start().waitFor() == 0
        other.load("Hoarder").hoard(sys.executable)
        other.load("java.lang.System").out.close()
        assert process_settings() == before
    assert before[1] == "LC_CTYPE=C.UTF-8;" + before[1].partition(";")[2]
    assert vm.load("Hoarder").countNulls(1_000_000) == 10_000
    signal.setitimer(signal.ITIMER_REAL, DELAY)
    signal.raise_signal(signal.SIGTERM)
    vm.load("java.lang.Thread").sleep(100)
    assert {signal.SIGCHLD, signal.SIGTERM, signal.SIGALRM} == set(received)


def test_signals_locale_faulthandler_and_streams_are_left_alone(pyjvm):
    run_alone(pyjvm, leave_the_process_alone, guest_classes()).checked()


def test_output_follows_a_replaced_stdout(capfd):
    out, err = io.StringIO(), io.StringIO()
    with (
        contextlib.redirect_stdout(out),
        contextlib.redirect_stderr(err),
        JVM(guest_classes()) as vm,
    ):
        system = vm.load("java.lang.System")
        system.out.println("é" * 10_000)
        system.err.println("problem")
        for byte in "✓\n".encode():
            system.out.write(byte)
            system.out.flush()
        vm.load("Hoarder").addHook("from a thread")
    assert out.getvalue() == "é" * 10_000 + "\n✓\nfrom a thread\n"
    assert err.getvalue() == "problem\n"
    assert capfd.readouterr() == ("", "")


def test_a_broken_stdout_is_an_error_to_java():
    with contextlib.redirect_stdout(io.StringIO()) as out, JVM(redirect_output=True) as vm:
        out.close()
        stream = vm.load("java.lang.System").out
        stream.println("lost")
        assert stream.checkError()


def test_stats_are_plain_data_that_follow_the_work(start):
    vm = start("batch")
    before = vm.stats()
    vm.load("Hoarder").makeGarbage(100)
    vm.load("java.lang.System").gc()
    after = json.loads(json.dumps(vm.stats()))
    assert after["heap"]["allocated"] >= before["heap"]["allocated"] + (100 << 20)
    assert 0 < after["heap"]["used"] <= after["heap"]["committed"] <= after["heap"]["maximum"]
    assert after["collections"]["full"] > before["collections"]["full"]
    assert after["tiers"]["c1"] + after["tiers"]["c2"] > 0
    assert after["compiler"]["compiled"] + after["compiler"]["cached"] > 0
    tiers = start("loop").stats()["tiers"]
    assert tiers["loop"] > 0 == tiers["stubs"] == tiers["c1"] == tiers["c2"]


def test_the_example_in_the_guide(pyjvm):
    guide = (ROOT / "docs/embedding.md").read_text()
    example = guide.partition("```python\n")[2].partition("```")[0]
    result = Command((sys.executable, "-c", example), pyjvm.variables)().checked()
    assert result.stdout == "still usable: 256 MB\n"
