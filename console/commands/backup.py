"""`routedesk backup`."""

from pathlib import Path


def backup(file: Path | None = None, /, *, restore: Path | None = None) -> None:
    """Copy the database while it is in use, or put a copy back.

    Parameters
    ----------
    file
        A new file, or a folder, for the copy. By default, `backups` beside the database.
    restore
        The copy to put back. What the database holds now is kept as a backup first.
    """
    from dispatch.core.errors import DispatchError
    from dispatch.office import backups

    if file and restore:
        raise DispatchError("Give either a place for a new copy or --restore, not both.")
    if restore is None:
        print(f"Backed up to {backups.back_up(file)}")
        return
    kept = backups.restore(restore)
    print(f"Restored {restore}." + (f" The database as it was is in {kept}" if kept else ""))
