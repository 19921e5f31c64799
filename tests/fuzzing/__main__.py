"""Fuzzes until it is stopped or finds a fault. Arguments go to libFuzzer."""

import os
import sys

from tests.fuzzing import LARGEST_INPUT, WORK, build_fuzzer, write_seeds

if __name__ == "__main__":
    program, corpus, seeds = build_fuzzer(), WORK / "corpus", WORK / "seeds"
    corpus.mkdir(exist_ok=True)
    write_seeds(seeds)
    options = [f"-max_len={LARGEST_INPUT}", f"-artifact_prefix={WORK}/", *sys.argv[1:]]
    os.execv(program, [program, *options, corpus, seeds])
