"""The memory of a search: its records, how a day is laid out in them, and the journal of changes."""
