"""What the keys do: each command asks what it must, calls the tool layer, and says what happened."""
