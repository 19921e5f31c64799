"""Forked children, process pools and clusters."""

import multiprocessing
import sys
import threading
import time
import zipfile
from pathlib import Path

import pytest

from pyjvm import JVM
from tests.support.folders import ROOT
from tests.support.guests import (
    count_open,
    finish_children,
    guest_classes,
    run_alone,
    start_child,
    wait_until,
)
from tests.support.vms import Command

SERVICES_RESULT = 7 + sum(range(100))


def fork_a_pool(classes):
    vm = JVM(classes, ["-Xmx128m"])
    hoarder, services = vm.load("Hoarder"), vm.load("Services")
    hoarder.counter = 5
    assert services.useAll() == SERVICES_RESULT

    def work():
        assert hoarder.counter == 5
        hoarder.counter = 6
        assert hoarder.makeGarbage(1024) == 1024
        assert services.useAll() == SERVICES_RESULT
        with pytest.raises(TimeoutError), vm.limit(0.01):
            vm.load("Endless").spin()
        finish_children(start_child(services.useAll))
        vm.close()
        wait_until(lambda: count_open("task") == 1)

    children = [multiprocessing.get_context("fork").Process(target=work) for _ in range(2)]
    for child in children:
        child.start()
    assert services.useAll() == SERVICES_RESULT
    for child in children:
        child.join()
    assert [child.exitcode for child in children] == [0, 0]
    assert hoarder.counter == 5


def test_a_child_collects_and_uses_pools_cleaners_and_virtual_threads(pyjvm):
    run_alone(pyjvm, fork_a_pool, guest_classes()).checked()


def fork_beside_busy_threads(classes):
    vm = JVM(classes, ["-Xmx32m"])
    services, endless = vm.load("Services"), vm.load("Endless")
    busy = services.startBusyThread()
    for call in (endless.holdLocks, endless.enterMonitor, endless.initialize):
        threading.Thread(target=call, daemon=True).start()
    wait_until(lambda: services.turns() > 20)

    def work():
        busy.join()
        turns = services.turns()
        endless.enterMonitor()
        endless.initializerSpins = False
        assert endless.initialize() == 42
        assert vm.load("Hoarder").makeGarbage(100) == 100
        assert services.turns() == turns

    for _ in range(5):
        finish_children(start_child(work))
    assert busy.isAlive()


def test_the_applications_threads_end_in_the_child_and_hold_nothing(pyjvm):
    run_alone(pyjvm, fork_beside_busy_threads, guest_classes()).checked()


def fork_beside_collections(classes):
    options = ["-Xmx128m", "-XX:ParallelGCThreads=3", "-XX:TieredStopAtLevel=0"]
    forest = JVM(classes, options).load("Forest")
    for _ in range(3):
        forest.startPlanter()

    def work():
        assert forest.isWhole()
        forest.replant()
        assert forest.isWhole()

    for _ in range(5):
        finish_children(start_child(work))
    assert forest.isWhole()


def test_a_fork_while_threads_allocate_and_collect_leaves_both_heaps_whole(pyjvm):
    run_alone(pyjvm, fork_beside_collections, guest_classes()).checked()


def fork_with_work_queued(classes):
    vm = JVM(classes)
    services, started = vm.load("Services"), vm.load("java.util.concurrent.CountDownLatch")(1)
    services.queueWork(started)
    wait_until(lambda: started.getCount() == 0 and services.turns() > 10)

    def work():
        turns = services.turns()
        time.sleep(0.1)
        assert services.turns() == turns

    finish_children(start_child(work))


def test_the_parents_queued_work_is_not_done_again_in_the_child(pyjvm):
    run_alone(pyjvm, fork_with_work_queued, guest_classes()).checked()


def compile_on_both_sides(classes, jar):
    vm = JVM([classes], ["-XX:CompileThreshold=1000"])
    endless, hoarder = vm.load("Endless"), vm.load("Hoarder")
    archive = vm.load("java.util.zip.ZipFile")(jar)

    def compile_more(call):
        def has_more():
            call()
            counts = vm.stats()["compiler"]
            return counts["compiled"] > compiled and counts["queued"] == 0

        compiled = vm.stats()["compiler"]["compiled"]
        wait_until(has_more)
        assert vm.stats()["tiers"]["c2"] > 0

    def work(call):
        for number in range(2000):
            entry = archive.getInputStream(archive.getEntry(str(number % 50)))
            assert entry.read() == number % 50
        compile_more(call)
        assert (endless.count(50_000), hoarder.countNulls(1000)) == expected

    expected = endless.count(50_000), hoarder.countNulls(1000)
    wait_until(lambda: vm.stats()["compiler"]["seconds"] > 0)
    child = start_child(lambda: work(lambda: hoarder.countNulls(50_000)))
    work(lambda: hoarder.makeGarbage(100))
    finish_children(child)


def test_parent_and_child_each_compile_and_read_a_shared_jar(cold_pyjvm, tmp_path):
    with zipfile.ZipFile(tmp_path / "data.jar", "w") as jar:
        for number in range(50):
            jar.writestr(str(number), bytes([number]))
    run_alone(cold_pyjvm, compile_on_both_sides, guest_classes(), tmp_path / "data.jar").checked()


def test_the_workers_of_a_pool_and_a_cluster_share_one_code_cache(cold_pyjvm):
    example = Command((sys.executable, Path(ROOT, "examples/cluster.py")), cold_pyjvm.variables)
    lines = example().checked().stdout.splitlines()
    parent, pool, cluster = (dict(pair.split("=") for pair in line.split()[1:]) for line in lines)
    assert parent["primes"] == pool["primes"] == cluster["primes"] == "17984"
    assert int(parent["compiled"]) > 0 == int(parent["cached"])
    assert int(pool["cached"]) > 0
    assert int(cluster["cached"]) > 0
