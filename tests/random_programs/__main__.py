"""Finds random programs that do something else on pyjvm than on HotSpot, and shrinks them."""

import argparse
import shlex
import sys
import tempfile
from collections import Counter, defaultdict
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from tests.random_programs.program import Program, generate
from tests.random_programs.runner import CACHE_OF, MODES, Batch, Outcome
from tests.random_programs.shrinker import shrink
from tests.support.folders import STORE

BATCH_SIZE = 100
KEPT = STORE / "random_programs"


def _seeds(text: str) -> range:
    first, _, last = text.partition("-")
    return range(int(first), int(last or first) + 1)


def _modes(text: str) -> list[str]:
    if unknown := set(text.split(",")) - MODES.keys():
        raise argparse.ArgumentTypeError(f"no such mode: {', '.join(sorted(unknown))}")
    return [mode for mode in MODES if mode in text.split(",")]


def _parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m tests.random_programs", description=__doc__)
    parser.add_argument("action", choices=ACTIONS)
    parser.add_argument("seeds", type=_seeds, help="a seed, or a range such as 1-2000")
    parser.add_argument("--modes", type=_modes, default=list(MODES), help=",".join(MODES))
    parser.add_argument("--options", type=shlex.split, default=[], help="more options for pyjvm")
    parser.add_argument("--jobs", type=int, default=1, help="batches to run at once")
    return parser.parse_args()


def _run(arguments: argparse.Namespace, scratch: Path) -> bool:
    def run_batch(start: int) -> dict[str, Outcome]:
        programs = [generate(seed) for seed in arguments.seeds[start : start + BATCH_SIZE]]
        batch = Batch(programs, scratch / str(start))
        return {mode: batch.run(mode, scratch, arguments.options) for mode in arguments.modes}

    totals: dict[str, Counter[str]] = defaultdict(Counter)
    with ThreadPoolExecutor(arguments.jobs) as pool:
        for outcomes in pool.map(run_batch, range(0, len(arguments.seeds), BATCH_SIZE)):
            for mode, outcome in outcomes.items():
                totals[mode].update(differences=len(outcome.differences), **outcome.events)
                for name, difference in outcome.differences.items():
                    print(f"{name} in {mode}: {difference}", flush=True)
    for mode, counts in totals.items():
        summary = ", ".join(f"{count} {what}" for what, count in counts.items())
        print(f"{mode}: {len(arguments.seeds)} programs, {summary}")
    return not any(counts["differences"] for counts in totals.values())


def _show(arguments: argparse.Namespace, _: Path) -> bool:
    for seed in arguments.seeds:
        print(generate(seed).source())
    return True


def _shrink(arguments: argparse.Namespace, scratch: Path) -> bool:
    def failing(programs: Sequence[Program]) -> set[str]:
        folder = Path(tempfile.mkdtemp(dir=scratch))
        batch = Batch(programs, folder)
        modes = _modes(",".join(CACHE_OF.get(m, m) + f",{m}" for m in arguments.modes))
        outcomes = (batch.run(mode, scratch, arguments.options) for mode in modes)
        return {name for outcome in outcomes for name in outcome.differences}

    for program in map(generate, arguments.seeds):
        if not failing([program]):
            print(f"{program.name} shows no difference on its own")
            return False
        smallest = program
        for smallest in shrink(program, failing):
            print(f"{len(smallest.source())} characters", flush=True)
        Batch([smallest], KEPT)
        print(f"{smallest.source()}\nRun it with: -cp {KEPT} Program {program.name}")
    return True


ACTIONS = {"run": _run, "show": _show, "shrink": _shrink}


def main() -> int:
    arguments = _parse_arguments()
    with tempfile.TemporaryDirectory() as scratch:
        return 0 if ACTIONS[arguments.action](arguments, Path(scratch)) else 1


if __name__ == "__main__":
    sys.exit(main())
