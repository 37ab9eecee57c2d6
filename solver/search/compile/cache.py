"""Where the compiled search is kept, and whether it is whole. Importing this does not load numba."""

import hashlib
import os
import shutil
import sys
import time
from functools import cache
from importlib.metadata import version
from pathlib import Path
from secrets import token_hex

from platformdirs import user_cache_path

_SEAL = "seal"
_KEPT_UNUSED_S = 30 * 86_400


@cache
def cache_folder() -> Path:
    """Named for everything that the machine code depends on, as numba checks only one source file."""
    here = Path(__file__).parents[1]
    model = here.parent / "model"
    digest = hashlib.sha256(f"{here} {sys.version} {version('numba')}".encode())
    for source in (*sorted(here.rglob("*.py")), model / "travel.py", model / "traffic.py"):
        digest.update(f"{source.stat().st_mtime_ns}".encode() + source.read_bytes())
    root = Path(os.environ.get("ROUTE_CACHE") or user_cache_path("routedesk", appauthor=False))
    return root.absolute() / "search" / digest.hexdigest()[:16]


def is_writable() -> bool:
    # `tempfile` would retry almost for ever where Windows denies access.
    probe = cache_folder() / token_hex(8)
    try:
        cache_folder().mkdir(parents=True, exist_ok=True)
        probe.touch()
        probe.unlink(missing_ok=True)
    except OSError:
        return False
    return True


def was_sealed() -> bool:
    return os.path.exists(cache_folder() / _SEAL)  # noqa: PTH110 (`Path.exists` raises without permission)


def is_whole() -> bool:
    """Damaged machine code would crash the process, so it is checked before it is loaded."""
    try:
        return (cache_folder() / _SEAL).read_bytes() == _seal_contents()
    except OSError:
        return False


def seal() -> None:
    (cache_folder() / _SEAL).write_bytes(_seal_contents())


def clear() -> None:
    """Remove the files that the seal does not vouch for, and other versions compiled over a month ago.

    Sound files stay, so that only the damaged functions are compiled again.
    """
    try:
        sealed = (cache_folder() / _SEAL).read_bytes().splitlines()
        for file, checksum in _checksums().items():
            if checksum not in sealed:
                file.unlink()
    except OSError:
        shutil.rmtree(cache_folder(), ignore_errors=True)
    for folder in cache_folder().parent.glob("*/"):
        if folder != cache_folder() and folder.stat().st_mtime < time.time() - _KEPT_UNUSED_S:
            shutil.rmtree(folder, ignore_errors=True)


def _checksums() -> dict[Path, bytes]:
    return {
        file: hashlib.sha256(file.name.encode() + file.read_bytes()).hexdigest().encode()
        for file in sorted(cache_folder().rglob("*.nb[ci]"))
    }


def _seal_contents() -> bytes:
    return b"\n".join(_checksums().values())
