"""Planning a day and running it."""
