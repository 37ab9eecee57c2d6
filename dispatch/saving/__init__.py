"""Adding, changing and removing depots, vehicles and deliveries."""
