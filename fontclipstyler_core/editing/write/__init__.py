"""Add text where there was none."""
