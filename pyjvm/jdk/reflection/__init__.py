"""The natives behind java.lang.Class and java.lang.reflect."""
