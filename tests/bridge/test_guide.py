"""The examples of docs/python.md."""

import doctest

from tests.support.folders import ROOT


def test_examples():
    results = doctest.testfile(str(ROOT / "docs" / "python.md"), module_relative=False)
    assert results.attempted and not results.failed
