"""Worker processes, for the tools and for a study's fits: work in them can be stopped, and a crash survived."""
