"""This Maven module pins Weka's add-ons, and holds the Java sources that the Weka backend compiles."""
