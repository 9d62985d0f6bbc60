"""The document: an untouched photo, and what is to become of each block of its text."""
