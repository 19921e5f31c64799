"""The interfaces of other Java bridges, on pyjvm."""
