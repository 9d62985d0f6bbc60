"""Photos: opening, saving, filtering, and laying new pixels on them."""
