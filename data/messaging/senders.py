"""Who is sending messages now. Each sender locks a file, and the system frees it when the process ends."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from secrets import token_hex

from data.store.location import beside


@contextmanager
def signed_on(database: Path, role: str) -> Iterator[str]:
    """Give a new name, which begins with `role`, and count its bearer as a sender until the block ends."""
    from filelock import FileLock

    folder = beside(database, "senders")
    folder.mkdir(mode=0o700, exist_ok=True)
    file = folder / f"{role}-{token_hex(8)}"
    try:
        with FileLock(file):
            yield file.name
    finally:
        with suppress(OSError):
            file.unlink()


def last_changes(database: Path) -> list[int]:
    """Return numbers that differ after a sender has begun or ended, or the set-up or the log has changed."""
    stamps = []
    for ending in ("senders", "secrets", "messages"):
        with suppress(OSError):
            stamps.append(beside(database, ending).stat().st_mtime_ns)
    return stamps


def living_senders(database: Path) -> set[str]:
    """Return their names, and remove the files of those that were killed."""
    from filelock import FileLock, Timeout

    living = set()
    for file in beside(database, "senders").glob("*"):
        try:
            with FileLock(file, blocking=False), suppress(OSError):
                file.unlink()
        except Timeout:
            living.add(file.name)
    return living
