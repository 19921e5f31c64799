"""Fills the cache ahead of time, measures it, and carries it to other machines."""
