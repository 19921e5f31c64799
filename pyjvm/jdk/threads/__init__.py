"""The natives of threads and monitors."""
