"""Planning a date or a period: the routes, and the days of the orders that have a choice."""
