"""From a photo to its lettering: a soft mask of the strokes, sorted into lines."""
