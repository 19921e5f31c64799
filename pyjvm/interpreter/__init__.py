"""Bytecode to register code, and the dispatch loop that runs it."""
