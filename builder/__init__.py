"""Builds the native part of pyjvm. It is not installed."""
