"""Runs the soak, prints what it holds now and then, and fails if that has grown."""

import argparse
import sys
import time
from dataclasses import asdict

from tests.soak import Soak, Usage

SAMPLES = 20
ROUNDS_AT_ONCE = 10
TOLERANCE = 1.1


def work(soak: Soak, seconds: float, share: float) -> None:
    """It goes by processor time, so that a busy machine does not shorten the soak."""
    end = time.process_time() + seconds * share
    while (start := time.process_time()) < end:
        soak.run(ROUNDS_AT_ONCE)
        time.sleep((time.process_time() - start) * (1 / share - 1))


def grown(samples: list[Usage]) -> list[str]:
    """The first half is for warming up. Some figures rise and fall, so their peaks are compared."""
    rows = [asdict(sample) for sample in samples]
    early, late = rows[: len(rows) // 2], rows[len(rows) // 2 :]
    return [
        name
        for name in rows[0]
        if max(row[name] for row in late) > TOLERANCE * max(row[name] for row in early)
    ]


def main() -> str | None:
    parser = argparse.ArgumentParser("python -m tests.soak", description=__doc__)
    parser.add_argument("minutes", type=float)
    parser.add_argument("--share", type=float, default=1, help="of one core, up to 1")
    arguments, options = parser.parse_known_args()
    soak, samples = Soak(*options), []
    for _ in range(SAMPLES):
        work(soak, arguments.minutes * 60 / SAMPLES, arguments.share)
        samples.append(soak.usage())
        print(f"{soak.rounds} rounds: {samples[-1]}", flush=True)
    print(soak.vm.stats(), f"{time.process_time():.0f} s of processor time")
    return f"grown: {', '.join(names)}" if (names := grown(samples)) else None


if __name__ == "__main__":
    sys.exit(main())
