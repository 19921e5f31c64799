"""The pyjvm command."""
