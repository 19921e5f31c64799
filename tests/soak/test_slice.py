"""A few hundred rounds of the soak. The bounds are far below what keeping each round would take."""

import re

from tests.soak import Soak
from tests.support.guests import run_alone

ROUNDS = 300
LINGERING_ROUNDS = 25  # the scan of stacks is conservative
CLASSES_PER_ROUND = 20
ONLY_SPIN = ("-Xbatch", "-XX:CompileThreshold=1000", "-XX:CompileOnly=Plugin::spin")
PILE = """
    public class Pile extends ClassLoader {
        public static void main(String[] arguments) throws Exception {
            byte[] bytes = Pile.class.getResourceAsStream("Large.class").readAllBytes();
            for (int i = 0; i < 1000; i++) new Pile().defineClass(null, bytes, 0, bytes.length);
        }
    }
    class Large { String text = "%s"; }"""


def stitch_and_unload():
    soak = Soak("-Xtemplate", "-XX:ReservedCodeCacheSize=10m")
    soak.run(LINGERING_ROUNDS)
    early = soak.usage()
    for _ in range(ROUNDS // 10):
        soak.run(10)
        soak.vm.collect()
    late = soak.usage()
    assert 0 < late.stubs < 2 * early.stubs
    assert late.classes < early.classes + LINGERING_ROUNDS * CLASSES_PER_ROUND
    assert late.descriptors <= early.descriptors + LINGERING_ROUNDS


def test_the_stubs_of_unloaded_classes_are_given_back(pyjvm):
    assert run_alone(pyjvm, stitch_and_unload).checked().stderr == ""


def compile_and_unload():
    soak = Soak(*ONLY_SPIN)
    deoptimizations = 0
    for _ in range(4 * LINGERING_ROUNDS):
        soak.run(1)
        deoptimizations += soak.vm.stats()["compiler"]["deoptimizations"]
        soak.vm.collect()
    assert deoptimizations > 0
    assert 0 < soak.usage().modules < 2 * LINGERING_ROUNDS


def test_the_modules_of_unloaded_classes_serve_again(pyjvm):
    run_alone(pyjvm, compile_and_unload).checked()


def load_many_at_once():
    soak = Soak(*ONLY_SPIN)
    soak.run(4 * LINGERING_ROUNDS)
    assert soak.usage().modules > 2 * LINGERING_ROUNDS
    soak.run(1)
    assert soak.usage().modules < 2 * LINGERING_ROUNDS
    soak.run(LINGERING_ROUNDS)


def test_copies_of_modules_that_nothing_needs_are_closed(pyjvm):
    run_alone(pyjvm, load_many_at_once).checked()


def test_classes_are_collected_though_the_heap_has_room(pyjvm, javac):
    log = pyjvm("-verbose:gc", "-cp", javac({"Pile": PILE % ("x" * 60_000)}), "Pile").checked()
    assert 1 <= len(re.findall(r"Full \(Metadata GC Threshold\)", log.stdout)) <= 4
