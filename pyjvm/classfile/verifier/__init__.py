"""Verification by type checking (JVMS 4.10.1), with the static constraints of JVMS 4.9.1."""
