"""Long-lived processes that hold a tool, so that a fit can be stopped and a crash survived."""
