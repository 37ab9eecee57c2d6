"""The ways in which the search changes a plan."""
