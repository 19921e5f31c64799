"""The VM links the call sites that javac writes without running the JDK's bootstrap methods."""

from collections.abc import Callable
from pathlib import Path

from tests.support.vms import Command

PROGRAM = """
import java.util.Comparator;
import java.util.function.IntFunction;

public class Main {
    record Pair(int number, Object other) {}

    public static void main(String[] args) {
        IntFunction<Object> make = number -> new Pair(number, args.length + 0.5);
        Object pair = make.apply(Comparator.comparing(String::length).compare("ab", "c"));
        String kind = switch (pair) {
            case Pair(int number, Object other) when number < 0 -> "negative";
            case Pair(int number, Object other) -> "pair";
            default -> "other";
        };
        System.out.println(kind + " " + pair + " " + pair.equals(kind) + " " + pair.hashCode());
    }
}
"""
BOOTSTRAPS = ("LambdaMetafactory", "StringConcatFactory", "ObjectMethods", "SwitchBootstraps")


def test_no_bootstrap_class_is_loaded(pyjvm: Command, javac: Callable[..., Path]) -> None:
    log = pyjvm("-verbose:class", "-cp", javac({"Main": PROGRAM}), "Main").checked().stdout
    assert "pair Pair[number=1, other=0.5] false 1071644703" in log
    assert "Main$$Lambda/0x" in log
    assert [name for name in BOOTSTRAPS if name in log] == []
