"""The VM's part of java.lang.foreign. The JDK works out where each argument goes."""
