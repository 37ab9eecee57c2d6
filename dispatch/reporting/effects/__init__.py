"""What each kind of driver's report does to the day."""
