"""The natives that look at stacks."""
