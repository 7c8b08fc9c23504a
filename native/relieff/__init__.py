"""ReliefF (Kononenko 1994), as Weka runs it."""
