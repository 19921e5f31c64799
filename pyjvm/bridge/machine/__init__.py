"""A VM's life in a Python process, and the way between the two."""
