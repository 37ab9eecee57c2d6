"""Reading an OpenStreetMap file for the address index."""
