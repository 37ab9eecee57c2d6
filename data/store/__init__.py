"""The database file itself: its connection, schema, migrations and undo journal."""
