"""Calls from Python: choosing an overload, and converting its arguments."""
