"""Paint a style on letters."""
