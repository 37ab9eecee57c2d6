"""What comes again: standing orders, usual drivers, working days and known customers."""
