"""The tables that users bring: a file becomes a grid of text, columns get a meaning, rows become records."""
