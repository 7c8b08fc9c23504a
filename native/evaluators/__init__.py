"""What features and subsets are worth. Each module starts with the method as its paper states it."""
