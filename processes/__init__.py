"""The tools and a study's fits run in worker processes, so that work can be stopped and a crash survived."""
