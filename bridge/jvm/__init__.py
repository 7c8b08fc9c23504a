"""The Java on which Weka and Tribuo run: finding it, building for it and starting it."""
