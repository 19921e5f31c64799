"""Compiles the stubs and cuts them out of the object file."""
