"""The fast method, which optimises a style."""
