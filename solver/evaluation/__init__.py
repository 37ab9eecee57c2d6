"""The exact times and loads of a route."""
