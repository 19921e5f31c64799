"""Native libraries: private copies of the JDK's own, and those of third parties."""
