"""Which columns the user is asked about."""
