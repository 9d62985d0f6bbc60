"""Turn a prompt, in any language, into targets in CLIP's space."""
