"""Profiles: from a journal to a page, a table and a speedscope file."""
