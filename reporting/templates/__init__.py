"""This folder holds the template, styles and script of the page."""
