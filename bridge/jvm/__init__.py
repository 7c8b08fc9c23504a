"""This package finds Java, builds the bridge for it, and starts the JVM on which Weka and Tribuo run."""
