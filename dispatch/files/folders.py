"""Where files are read and written. A host is kept to the inbox and the export folder."""

import hashlib
import os
import re
from pathlib import Path

from data.store.drafts import draft_of
from dispatch.core.desk import Desk
from dispatch.core.errors import DispatchError
from dispatch.core.limits import check_size

_NAME_CHARS = 50  # at four bytes each, still within a file system's 255
_WINDOWS_DEVICES = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)$", re.IGNORECASE)
_DATABASE_ENDINGS = r"(\.spool)?(-wal|-shm|-journal)?(:.*)?"  # after a colon, Windows names a file's stream
_MESSAGE_FILES = ".secrets", ".messages", ".senders"


def inbox_folder(desk: Desk) -> Path:
    return Path(desk.settings.inbox_folder or desk.path.parent / "inbox")


def export_folder(desk: Desk) -> Path:
    return Path(desk.settings.export_folder or desk.path.parent / "exports")


def readable_file(desk: Desk, path: str | Path, limit: int | None = None) -> Path:
    """An existing file of at most `limit` bytes that this caller may read. A host's is in the inbox."""
    try:
        if desk.dispatcher:
            file = _not_of_messages(desk, Path(path).expanduser().resolve())
        else:
            inbox_folder(desk).mkdir(mode=0o700, parents=True, exist_ok=True)
            file = _inside(desk, inbox_folder(desk), path, "read only from the inbox folder")
        if not file.is_file():
            raise DispatchError(f"There is no file {file}." + (" It is a folder." if file.is_dir() else ""))
        if not os.access(file, os.R_OK):
            raise DispatchError(f"The file {file} cannot be read: permission denied.")
        if limit is not None:
            check_size(file.stat().st_size, limit, f"The file {file.name}")
    except (OSError, ValueError, RuntimeError) as error:
        raise DispatchError(f"The file {str(path)[:200]!r} cannot be read: {_why(error)}.") from error
    return file


def exported_file(desk: Desk, name: str) -> Path:
    """The place of that name in the export folder."""
    return _inside(desk, export_folder(desk), name, "read back only from the export folder")


def write_file(desk: Desk, path: str | Path, content: bytes, mode: int = 0o666) -> Path:
    """Write whole or not at all. A relative path is in the export folder, which a host cannot leave."""
    try:
        if desk.dispatcher:
            file = _not_the_database(desk, (export_folder(desk) / Path(path).expanduser()).resolve())
        else:
            file = _inside(desk, export_folder(desk), path, "write only to the export folder")
        for folder in reversed(file.parents):  # `parents=True` would leave those above open to all
            if not folder.exists():
                folder.mkdir(mode=0o700, exist_ok=True)
        with draft_of(file) as draft:
            draft.touch(mode)
            draft.write_bytes(content)
            _replace(file, draft)
    except (OSError, ValueError, RuntimeError) as error:
        raise DispatchError(f"The file {str(path)[:200]!r} cannot be written: {_why(error)}.") from error
    return file


def file_name(text: str) -> str:
    """A user's id as part of a file name, on any system. One that had to change gets a mark of its own."""
    safe = re.sub(r"[^\w-]+", "_", text)[:_NAME_CHARS]
    if safe == text and safe and not _WINDOWS_DEVICES.match(safe):
        return safe
    return f"{safe}-{hashlib.sha256(text.encode(errors='replace')).hexdigest()[:6]}"


def _replace(file: Path, draft: Path) -> None:
    try:
        draft.replace(file)
    except PermissionError as error:  # as on Windows, while a spreadsheet or a PDF viewer shows it
        raise DispatchError(
            f"The file {file} cannot be replaced. Close it if another program has it open, and try again."
        ) from error


def _inside(desk: Desk, folder: Path, path: str | Path, rule: str) -> Path:
    folder = folder.resolve()
    file = Path(os.path.normpath(folder / path))
    # On Windows, resolving a path on another machine's share would already contact that machine.
    if file.drive == folder.drive:
        file = file.resolve()
    if file == folder or not file.is_relative_to(folder):
        raise DispatchError(f"A host may {rule}, {folder}, and {str(path)[:200]!r} is not a file in it.")
    return _not_the_database(desk, file)


def _not_the_database(desk: Desk, file: Path) -> Path:
    database = str(desk.path.resolve()).casefold()
    if re.fullmatch(re.escape(database) + _DATABASE_ENDINGS, str(file).casefold()):
        raise DispatchError(f"The file {file} is the database itself. Choose another.")
    return _not_of_messages(desk, file)


def _not_of_messages(desk: Desk, file: Path) -> Path:
    database = str(desk.path.resolve()).casefold()
    if str(file).casefold().startswith(tuple(database + ending for ending in _MESSAGE_FILES)):
        raise DispatchError(f"The file {file} holds the passwords or the record of messages. Choose another.")
    return file


def _why(error: Exception) -> str:
    return getattr(error, "strerror", None) or str(error)
