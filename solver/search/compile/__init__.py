"""Compiling the search with numba, and keeping its machine code on disk."""
