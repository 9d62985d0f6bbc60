"""From a prompt to a style, and from a style and a lettering to a picture."""
