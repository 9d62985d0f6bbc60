"""Synthetic signs, and the commands that make the weights and examples from them."""
