"""Study files: their checked format, the presets, and the series of fits that they ask for."""
