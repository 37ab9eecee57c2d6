"""Rides, repeated breaks and sequences. A day without them never comes here."""
