"""Accounts' documents and their search index."""
