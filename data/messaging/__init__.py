"""The files beside the database that concern mail and SMS. No backup has them, and no undo changes them."""
