"""Building blocks that know nothing of deliveries."""
