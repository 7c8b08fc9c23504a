"""Errors, messages, progress and safe writing, which every other folder uses."""
