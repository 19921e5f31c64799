"""The natives behind java.lang.invoke."""
