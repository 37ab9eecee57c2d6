"""Adding orders to routes, and saying why one fits nowhere."""
