"""A Java virtual machine for Python."""
