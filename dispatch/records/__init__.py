"""What orders, standing orders, vehicles and depots are. Nothing here changes a plan."""
