"""The filters that work on discrete codes."""
