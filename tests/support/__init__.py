"""What the tests and the benchmarks share: the reference JDK, javac, and running VMs."""
