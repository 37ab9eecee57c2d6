"""The documents of a Chroma store, put together again from their chunks."""

import shutil
from collections import defaultdict
from itertools import pairwise
from pathlib import Path, PureWindowsPath
from tempfile import TemporaryDirectory
from typing import Any

from dispatch.core.errors import DispatchError

PREFIX = "delivery_docs__"
_PAGE = 2000
_SHORTEST_OVERLAP = 20


def read_store(folder: Path) -> dict[str, dict[str, str]]:
    """Each account's texts by filename. Chroma upgrades a store that it opens, so it gets a copy."""
    if not (folder / "chroma.sqlite3").is_file():
        raise DispatchError(f"{folder} is not a Chroma store: it has no chroma.sqlite3.")
    try:
        import chromadb
    except ImportError as error:
        raise DispatchError(
            "To read a Chroma store, install routedesk again with the extra chroma, as its README shows."
        ) from error
    try:
        with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
            copy = shutil.copytree(folder, Path(scratch, "store"))
            with chromadb.PersistentClient(copy, chromadb.Settings(anonymized_telemetry=False)) as client:
                accounts = {
                    collection.name.removeprefix(PREFIX): _documents(collection)
                    for collection in client.list_collections()
                    if collection.name.startswith(PREFIX)
                }
    except Exception as error:  # Chroma raises many kinds for a damaged store
        raise DispatchError(f"The Chroma store {folder} cannot be read: {str(error)[:200]}.") from error
    if not accounts:
        raise DispatchError(f"The Chroma store {folder} has no collection named {PREFIX}<account>.")
    return accounts


def _documents(collection: Any) -> dict[str, str]:
    chunks: dict[str, list[tuple[int, str]]] = defaultdict(list)
    for offset in range(0, collection.count(), _PAGE):
        page = collection.get(include=["documents", "metadatas"], limit=_PAGE, offset=offset)
        for chunk, text, metadata in zip(page["ids"], page["documents"], page["metadatas"], strict=True):
            source, _, number = chunk.rpartition("::")
            source = str((metadata or {}).get("source") or source or chunk)
            chunks[source].append((int(number) if number.isdecimal() else 0, text or ""))
    names = {source: PureWindowsPath(source).name for source in chunks}
    distinct = len(set(names.values())) == len(names)
    return {
        names[source] if distinct else source: join_chunks([text for _, text in sorted(parts)])
        for source, parts in chunks.items()
    }


def join_chunks(chunks: list[str]) -> str:
    """Text that a chunk repeats from the end of the one before is kept once."""
    parts = chunks[:1]
    for before, chunk in pairwise(chunks):
        lengths = range(min(len(before), len(chunk)), _SHORTEST_OVERLAP - 1, -1)
        overlap = next((length for length in lengths if before.endswith(chunk[:length])), 0)
        parts.append(chunk[overlap:] if overlap else f"\n\n{chunk}")
    return "".join(parts)
