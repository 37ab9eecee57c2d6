"""What comes back from the road, and what drivers and customers are shown."""
