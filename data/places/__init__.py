"""Known addresses, and the index of a map."""
