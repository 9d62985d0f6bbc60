"""Take text out of a photo, and rebuild the ground behind it."""
