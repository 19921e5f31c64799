"""Python's objects as Java holds them, and calls from Java."""
