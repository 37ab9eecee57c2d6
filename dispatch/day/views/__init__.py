"""What callers see of a day."""
