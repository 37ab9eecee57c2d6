"""Everything that users have stored, for comparing before and after."""


def contents(desk):
    """The rows of every table that undo covers."""
    desk.db.journal.install()
    return {table: set(desk.db.execute(f"SELECT * FROM {table}")) for table in desk.db.journal.tables}
