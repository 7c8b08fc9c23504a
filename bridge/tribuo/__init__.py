"""This backend runs Tribuo, the original of JMI and CMIM, in a JVM worker."""
