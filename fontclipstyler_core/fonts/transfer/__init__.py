"""Carry the design of some Latin letters over to Japanese glyphs, and make a font of them."""
