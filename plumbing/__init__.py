"""Every other folder uses this one for errors, messages, progress and safe writing."""
