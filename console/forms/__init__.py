"""The fields of the forms for records."""
