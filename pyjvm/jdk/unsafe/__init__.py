"""The natives of jdk.internal.misc.Unsafe that are not intrinsics."""
