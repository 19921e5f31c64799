"""A Java virtual machine for Python."""

__version__ = "0.1.0"
