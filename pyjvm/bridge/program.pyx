"""Runs a main method in an open VM."""
