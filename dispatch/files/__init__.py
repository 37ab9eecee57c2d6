"""Where files are read and written, and formats in which users' text stays text."""
