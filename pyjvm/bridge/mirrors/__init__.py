"""The Python class of each Java class: its members, protocols and bases."""
