"""Which fonts there are, and how text is set in them."""
