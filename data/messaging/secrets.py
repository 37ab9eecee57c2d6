"""The file that says how messages are sent. It holds passwords, so only its owner can read it."""

import os
from pathlib import Path
from secrets import token_hex

from data.store.errors import StoreError
from data.store.location import beside


def read_secrets(database: Path) -> bytes | None:
    file = beside(database, "secrets")
    try:
        return file.read_bytes()
    except FileNotFoundError:
        return None
    except OSError as error:
        raise StoreError(f"The file {file} cannot be read: {error.strerror}.") from None


def write_secrets(database: Path, content: bytes) -> None:
    """Write the file whole or not at all. The draft's name keeps it from hosts, as the file's own does."""
    file, draft = beside(database, "secrets"), beside(database, f"secrets-{token_hex(4)}")
    try:
        draft.touch(mode=0o600, exist_ok=False)
        with draft.open("wb") as opened:
            opened.write(content)
            opened.flush()
            os.fsync(opened.fileno())
        draft.replace(file)
    except OSError as error:
        draft.unlink(missing_ok=True)
        raise StoreError(f"The file {file} cannot be written: {error.strerror}.") from None
