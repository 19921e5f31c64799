"""The class file parser, its format checks and the verifier."""
