"""The sweep's table, worst row first."""

from collections.abc import Iterator
from dataclasses import dataclass
from statistics import geometric_mean

from bench.ratios import aligned
from bench.sweep.measuring import Measurement

HEADINGS = ["small", "large", "µs", "time x", "HotSpot", "MB", "HotSpot", "memory x", "HotSpot"]


@dataclass(frozen=True)
class Row:
    name: str
    ours: list[Measurement]
    theirs: list[Measurement]

    @property
    def agrees(self) -> bool:
        return [m.checksum for m in self.ours] == [m.checksum for m in self.theirs]

    @property
    def ratios(self) -> list[float]:
        return [b.nanoseconds / a.nanoseconds for a, b in zip(self.ours, self.theirs, strict=True)]

    def cells(self) -> list[str]:
        both = (self.ours, self.theirs)
        return [
            *(f"{ratio:.2f}" for ratio in self.ratios),
            f"{self.ours[0].nanoseconds / 1e3:,.1f}",
            *(f"{large.nanoseconds / small.nanoseconds:.1f}" for small, large in both),
            *(f"{large.peak_kilobytes / 1024:,.0f}" for _, large in both),
            *(f"{large.peak_kilobytes / small.peak_kilobytes:.1f}" for small, large in both),
        ]

    def notes(self) -> Iterator[str]:
        theirs = self.theirs[-1].notes
        for label, value in self.ours[-1].notes.items():
            yield f"{self.name}, large: {label} {value:,.1f}, on HotSpot {theirs[label]:,.1f}"


def report(rows: list[Row]) -> Iterator[str]:
    rows = sorted(rows, key=lambda row: min(row.ratios))
    yield from aligned([("", HEADINGS), *((row.name, row.cells()) for row in rows)])
    mean = geometric_mean(ratio for row in rows for ratio in row.ratios)
    yield f"geometric mean of the speed ratios: {mean:.2f}"
    for row in rows:
        yield from row.notes()
