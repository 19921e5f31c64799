"""Object layout, allocation and the collector."""
