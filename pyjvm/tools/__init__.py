"""The `pyjvm-tool` command. Nothing else in the package imports this."""
