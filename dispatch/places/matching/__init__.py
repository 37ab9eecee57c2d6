"""Looking an address or a name up on the map."""
