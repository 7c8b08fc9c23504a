"""What two features together tell of the class."""
