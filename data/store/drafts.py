"""A place to write a file before it takes its name."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from secrets import token_hex


@contextmanager
def draft_of(target: Path) -> Iterator[Path]:
    """A path in a scratch folder beside `target`.

    Not `tempfile`'s folder: on Windows it retries almost for ever where access is denied, and a file moved
    out of it stays unreadable to those who share the folder that it is moved to.
    """
    scratch = target.with_name(f".routedesk-{token_hex(4)}")
    scratch.mkdir()
    try:
        yield scratch / "draft"
    finally:
        shutil.rmtree(scratch, ignore_errors=True)
