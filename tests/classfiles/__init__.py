"""Class files that no compiler would write, and what a JVM must make of them."""
