"""What depends on the operating system or the processor, and plain containers."""
