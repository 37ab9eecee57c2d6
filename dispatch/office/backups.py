"""Backing up and restoring. Neither needs a desk: the database may be too damaged to open."""

from pathlib import Path

from data.office import backups
from data.store import copies
from data.store.location import database_path
from dispatch.core.desk import COMMAND_LINE
from dispatch.core.errors import DispatchError, store_errors


@store_errors()
def back_up(target: Path | None = None, database: Path | None = None) -> Path:
    """To a new file, or under a dated name into a folder. Returns the file."""
    database = database or database_path()
    if not database.is_file():
        raise DispatchError(f"There is no database at {database} yet, so there is nothing to back up.")
    target = target and target.expanduser().absolute()
    if target is None or target.is_dir():
        target = copies.backup_path(database, folder=target)
    if target.exists() or str(target).startswith(f"{database}-"):
        raise DispatchError(f"The name {target} is in use. A backup replaces nothing: choose another.")
    copies.back_up(database, target)
    return target


@store_errors()
def restore(backup: Path, database: Path | None = None) -> Path | None:
    """Returns the file that keeps what the database held until now."""
    database, backup = database or database_path(), backup.expanduser().absolute()
    if not backup.is_file():
        raise DispatchError(f"There is no file {backup}.")
    if database.exists() and backup.samefile(database):
        raise DispatchError(f"The file {backup} is the database itself. Name a backup of it.")
    return backups.restore(backup, database, COMMAND_LINE)
