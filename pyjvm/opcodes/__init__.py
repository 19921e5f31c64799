"""The one table of what each operation and intrinsic means."""
