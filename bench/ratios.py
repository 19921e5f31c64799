"""The tables of times and speed ratios that end a benchmark run."""

from collections.abc import Iterator
from statistics import geometric_mean

# Each pair is one of our tiers and the HotSpot mode that it is held against.
COMPARISONS = [
    ("loop", "hotspot-int"),
    ("stubs", "hotspot-int"),
    ("stubs", "hotspot-c1"),
    ("client", "hotspot-c1"),
    ("mixed", "hotspot"),
    ("cold", "hotspot"),
    ("mixed", "hotspot-aot"),
]

Times = dict[str, dict[str, float]]  # seconds or kilobytes, by workload and then by VM


def figure_table(times: Times, scale: float) -> Iterator[str]:
    vms = dict.fromkeys(vm for row in times.values() for vm in row)
    columns = {
        vm: {name: row[vm] * scale for name, row in times.items() if vm in row} for vm in vms
    }
    return _table(list(times), columns)


def ratio_table(times: Times) -> Iterator[str]:
    """HotSpot's figures over ours."""
    columns = {}
    for ours, theirs in COMPARISONS:
        measured = {name: row for name, row in times.items() if ours in row and theirs in row}
        if ratios := {name: row[theirs] / row[ours] for name, row in measured.items()}:
            columns[f"{ours}:{theirs}"] = ratios
    return _table(list(times), columns)


def _table(names: list[str], columns: dict[str, dict[str, float]]) -> Iterator[str]:
    """A row for each name, and one of geometric means. What was not measured is a dash."""
    rows = [("", list(columns))]
    for name in names:
        rows.append((name, [f"{c[name]:.2f}" if name in c else "-" for c in columns.values()]))
    rows.append(("geomean", [f"{geometric_mean(c.values()):.2f}" for c in columns.values()]))
    return aligned(rows)


def aligned(rows: list[tuple[str, list[str]]]) -> Iterator[str]:
    """A line for each name and its cells."""
    name_width = max(len(name) for name, _ in rows)
    widths = [max(map(len, cells)) + 2 for cells in zip(*(row for _, row in rows), strict=True)]
    for name, cells in rows:
        yield name.ljust(name_width) + "".join(map(str.rjust, cells, widths))
