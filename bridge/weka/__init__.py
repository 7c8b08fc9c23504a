"""This backend runs Weka in a JVM worker."""
