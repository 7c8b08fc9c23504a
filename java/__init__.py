"""The Maven module that pins Weka's add-ons, with the Java sources that the Weka backend compiles."""
