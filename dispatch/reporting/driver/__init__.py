"""What a driver's page shows: the stops, what has changed, and who helps after a breakdown."""
