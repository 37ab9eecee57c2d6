"""The tool layer: every operation, once, as a plain typed function."""
