"""Benchmarks of each tier beside HotSpot. `pytest bench` prints the speed ratios."""
