"""Links the call sites of the JDK's common bootstrap methods without running them."""
