"""What a route costs, and what a change to it would."""
