"""What follows from the declarations of fields, for every kind of record."""
