"""The stitcher, which joins precompiled stubs into native code."""
