"""A fork may come at any moment of loading, stitching, compiling and unloading."""

import pytest

from pyjvm import JVM
from tests.faults import SUM, WORK
from tests.support.guests import finish_children, run_alone, start_child, wait_until

FORKS = 8


def fork_amid_churn(classes, mode):
    vm = JVM([classes], ["-Xmx32m", "-XX:CompileThreshold=1000", "-XX:CompileOnly=Work::*", mode])
    churn = vm.load("Churn")
    churn.start(2)

    def work():
        for _ in range(3):
            assert churn.runCopy() == SUM
            vm.collect()
        assert vm.load("Work").run() == SUM
        assert mode != "-Xbatch" or vm.stats()["tiers"]["c2"] > 0

    for _ in range(FORKS):
        finish_children(start_child(work))
    rounds = churn.rounds()
    wait_until(lambda: churn.rounds() > rounds + FORKS)


@pytest.mark.parametrize("mode", ["-Xmixed", "-Xbatch"])
def test_children_and_their_parent_compute_on(mode, cold_pyjvm):
    run_alone(cold_pyjvm, fork_amid_churn, WORK.classes(), mode).checked()
