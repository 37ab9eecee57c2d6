"""A day in memory: its routes, how far each vehicle has got, and its clock."""
