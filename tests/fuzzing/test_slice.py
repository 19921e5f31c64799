"""A few seconds of fuzzing, the same each time."""

import re

from tests.fuzzing import LARGEST_INPUT, build_fuzzer, write_seeds
from tests.support.vms import Command

RUNS = 20_000
# Compared values include addresses, and the order of a folder's files depends on the file system.
REPEATABLE = ("-seed=1", "-use_cmp=0", "-use_memmem=0", "-reload=0", "-detect_leaks=0")


def test_mutated_class_files_do_no_harm(require_tool, tmp_path):
    require_tool("clang")
    (tmp_path / "list").write_text(",".join(map(str, write_seeds(tmp_path / "seeds"))))
    fuzzer = Command((build_fuzzer(), *REPEATABLE, f"-max_len={LARGEST_INPUT}"))
    log = fuzzer("-seed_inputs=@list", f"-runs={RUNS}", cwd=tmp_path).checked().stderr
    seeded, reached = map(int, re.findall(r"(?:INITED|DONE) +cov: (\d+)", log))
    assert reached > seeded
