"""Measurements of speed and quality. Each command prints a table and writes a contact sheet."""
