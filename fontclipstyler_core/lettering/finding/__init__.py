"""Find the text in a photo: detect its lines, and label their strokes with MaskNet."""
