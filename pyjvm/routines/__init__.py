"""The functions behind the larger intrinsics: see docs/intrinsics.md."""
