"""The boot snapshot: the classes of java.base that a program uses, ready to run."""
