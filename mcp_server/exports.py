"""Links to the files that tools write, and reading a file by its link.

A link holds a digest of the content. So a host can read what it was given, and nothing else that the export
folder may hold, and a link never stands for another file of the same name.
"""

import hashlib
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import mcp_types as types
from mcp import UriTemplate

from dispatch.core.desk import Desk
from dispatch.core.errors import DispatchError
from dispatch.core.limits import LINKED_BYTES
from dispatch.files.folders import export_folder, exported_file

ADDRESS = "data://exports/{digest}/{name}"

_TEMPLATE = UriTemplate.parse(ADDRESS)
# The standard library's table differs from one computer to the next.
_MIME_TYPES = {
    ".csv": "text/csv",
    ".geojson": "application/geo+json",
    ".html": "text/html",
    ".json": "application/json",
    ".md": "text/markdown",
    ".pdf": "application/pdf",
    ".xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}


def links(desk: Desk, result: Mapping[str, Any]) -> Iterator[types.ResourceLink]:
    """To the files that a host's call wrote. One that is too large for a message has only its path."""
    for path in filter(None, (result.get("path"), result.get("rejected_file"), *result.get("paths", ()))):
        file = Path(path)
        if (size := file.stat().st_size) <= LINKED_BYTES:
            name = file.relative_to(export_folder(desk).resolve()).as_posix()
            uri = _TEMPLATE.expand({"digest": _digest(file.read_bytes()), "name": name})
            yield types.ResourceLink(uri=uri, name=file.name, mime_type=mime_type_of(name), size=size)


def read_export(desk: Desk, digest: str, name: str) -> str | bytes:
    """As text, unless it is none."""
    try:
        file = exported_file(desk, name)
        content = file.read_bytes() if file.stat().st_size <= LINKED_BYTES else None
    except (OSError, ValueError):
        content = None
    if content is None or _digest(content) != digest:
        raise DispatchError(
            f"The file {name[:200]!r} has changed or is gone. Export it again for a new link."
        )
    return content.decode("utf-8-sig") if _is_text(content) else content


def mime_type_of(name: str) -> str:
    return _MIME_TYPES.get(Path(name).suffix.lower(), "application/octet-stream")


def _is_text(content: bytes) -> bool:
    return content.decode(errors="replace").encode() == content and not content.startswith(b"%PDF")


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]
