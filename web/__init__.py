"""The drivers' and customers' pages."""
