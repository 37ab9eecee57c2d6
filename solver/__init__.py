"""Routing on numbers."""
