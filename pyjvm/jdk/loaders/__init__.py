"""The natives of class loaders and modules."""
