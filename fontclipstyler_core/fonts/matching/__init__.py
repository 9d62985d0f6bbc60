"""Find the font and the warp that redraw a line of a photo."""
