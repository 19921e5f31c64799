"""The natives of the heap: objects, references and the collector."""
