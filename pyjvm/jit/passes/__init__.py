"""The optimising passes, one a file. Each is a function of a graph and its facts."""
