"""Comparing plans under changes that are only supposed."""
