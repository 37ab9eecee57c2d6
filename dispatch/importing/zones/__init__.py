"""Importing zones, from GeoJSON or from a table of postcodes."""
