"""Orders, standing orders, vehicles, depots and zones."""
