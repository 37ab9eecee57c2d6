"""Which stored record each row is, and saving it."""
