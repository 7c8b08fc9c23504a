"""This package measures what two features together reveal about the class."""
