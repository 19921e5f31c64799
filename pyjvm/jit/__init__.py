"""The compiler from register code to C extension modules."""
