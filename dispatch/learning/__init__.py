"""What earlier dates teach about driving times, doors, and how far ETAs can be trusted."""
