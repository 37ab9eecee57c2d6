"""What would serve an unassigned delivery."""
