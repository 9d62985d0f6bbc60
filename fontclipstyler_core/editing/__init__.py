"""Erase a photo's text, reword it, or write new text."""
