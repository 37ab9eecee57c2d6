"""What the columns of one subject mean together: which address is the door, which date the day."""
