"""Tribuo, the original of JMI and CMIM, in a JVM worker."""
