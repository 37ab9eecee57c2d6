"""Where the database is. On Windows it has left AppData, and one that is still there is moved.

A packaged Windows app, such as Claude Desktop, and the servers that it starts get a private copy of each new
file under AppData. They would keep a write-ahead log of their own beside the console's database.
"""

import os
import sqlite3
import sys
from contextlib import closing, suppress
from pathlib import Path

from data.store.errors import StoreError, primary_code

_NAME = "routedesk.db"
_NEIGHBOURS = ("backups", "exports", "inbox", "console.log")  # besides those named after the database
_SIGNPOST_BYTES = 1024  # any database is larger


def database_path() -> Path:
    named = os.environ.get("ROUTE_DB")
    chosen = Path(named).expanduser().absolute() if named else None
    if chosen and sys.platform != "win32":
        return chosen
    from platformdirs import user_data_path

    folder = user_data_path("routedesk", appauthor=False)
    if sys.platform == "win32":
        return windows_path(chosen, folder.parent, Path.home())
    return folder / _NAME


def beside(database: Path, ending: str) -> Path:
    """Return the file that is named after the database, and is the same through any link to it."""
    return Path(f"{database.resolve()}.{ending}")


def windows_path(chosen: Path | None, app_data: Path, home: Path) -> Path:
    """The former default, which hosts' configurations spell out, means the present one."""
    former, default = app_data / "routedesk" / _NAME, home / ".routedesk" / _NAME
    # A packaged host, or the Microsoft Store's Python, may have made the database in its private folder.
    places = [former, *app_data.glob(f"Packages/*/LocalCache/Local/routedesk/{_NAME}")]
    if chosen and chosen.resolve() not in {place.resolve() for place in (default, *places)}:
        return chosen
    if any(map(_holds_database, places)):
        _move_out(places, default)
    return default


def _holds_database(place: Path) -> bool:
    try:
        return place.stat().st_size > _SIGNPOST_BYTES
    except FileNotFoundError:
        return False


def _move_out(places: list[Path], target: Path) -> None:
    from filelock import FileLock

    target.parent.mkdir(mode=0o700, exist_ok=True)
    with FileLock(target.with_name("moving.lock")):
        found = {place.resolve(): place for place in (*places, target) if _holds_database(place)}
        if len(found) > 1:
            raise StoreError(
                f"There are {len(found)} databases: {' and '.join(map(str, found))}. Nothing was changed. "
                "Rename the folder of each that you do not want. ROUTE_DB can still open it there."
            )
        for place in set(found.values()) - {target}:  # none, if another process came first
            _move_database(place, target)


def _move_database(database: Path, target: Path) -> None:
    """The database goes last, so after a kill or a refusal the next start finds it and goes on."""
    _fold_log(database)
    try:
        for each in sorted(database.parent.iterdir()):
            if each != database and (each.name.startswith(_NAME) or each.name in _NEIGHBOURS):
                _merge(each, target.with_name(each.name))
        database.replace(target)
    except OSError as error:
        raise StoreError(
            f"The database is moving to {target.parent}, but {error.filename} cannot follow: "
            f"{error.strerror}. Nothing is lost. Close whatever has it open and try again, or move it there."
        ) from error
    # Version 0.1.0 refuses this file, where it would start a new database in an empty place.
    with suppress(OSError):
        database.write_text(f"routedesk has moved this database to {target}\n", encoding="utf-8")


def _fold_log(database: Path) -> None:
    """Only the sole connection gets the exclusive lock, and closing it writes the log into the file."""
    try:
        with closing(sqlite3.connect(database, timeout=1)) as db:
            db.execute("PRAGMA locking_mode = EXCLUSIVE")
            db.execute("BEGIN EXCLUSIVE")
    except sqlite3.Error as error:  # a damaged file moves as it is, with its log
        if primary_code(error) == sqlite3.SQLITE_BUSY:
            raise StoreError(
                f"The database {database} has to move, but another program has it open. Nothing was changed. "
                "Close the console and the LLM hosts that still run the older routedesk, and try again."
            ) from error


def _merge(source: Path, target: Path) -> None:
    if source.is_dir() and target.is_dir():
        for each in sorted(source.iterdir()):
            _merge(each, target / each.name)
        source.rmdir()
    elif target.exists():
        _merge(source, target.with_stem(f"{target.stem}-moved"))
    else:
        source.rename(target)
