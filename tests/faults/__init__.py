"""What the tests of faults run, and the right result."""

import functools
from pathlib import Path

from tests.support.javac import Compilation

HERE = Path(__file__).parent
WORK = Compilation((HERE / "Work.java", HERE / "Churn.java"))
SUM = functools.reduce(lambda total, i: (total * 31 + i % 7) % 1_000_003, range(100_000), 0)
