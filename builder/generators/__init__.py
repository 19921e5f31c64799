"""Source generators. Each module here has `generate() -> dict[str, str]`: file name to text.

The files land in build/generated, which is on the C and Cython include paths. Those that end
in .c or .pyx are compiled into the extension.
"""
