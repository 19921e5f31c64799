"""The store on disk: keys, atomic writes and checksums."""
