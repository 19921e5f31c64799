"""The `pyjvm` command.

All that is imported on the way to `main` delays every Java program, so those modules use nothing
but `os` and `sys`. What only some command lines need is imported where it is used.
"""


class LaunchError(Exception):
    """Why no VM can be started, in words for the user."""
