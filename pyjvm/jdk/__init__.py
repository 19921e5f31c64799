"""What the class library needs from a VM: boot, JNI, JVM_* exports and natives."""
