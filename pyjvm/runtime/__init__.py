"""Classes and linking, threads, monitors, exceptions and stack walks."""
