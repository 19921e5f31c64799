"""The test suite. README.md in this folder explains how to run it and add to it."""
