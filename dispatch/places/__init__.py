"""Where things are: addresses, coordinates, the map, and travel between them."""
