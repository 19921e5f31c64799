"""Register code and its profile to IR, with inlining and speculation."""
