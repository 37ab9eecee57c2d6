"""Taking in many documents at once: files, folders and a Chroma store. Each call is one undoable step."""

import os
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from dispatch.core.arguments import Id, Result, clean_text
from dispatch.core.desk import Desk
from dispatch.core.errors import DispatchError
from dispatch.core.limits import DOCUMENT_BYTES
from dispatch.core.messages import Message
from dispatch.core.tools import tool
from dispatch.documents import meaning
from dispatch.documents.accounts import account_names
from dispatch.documents.chroma import read_store
from dispatch.documents.files import READERS, text_of
from dispatch.documents.index import update_index
from dispatch.documents.library import Outcome, check_content, prepare_account, store_document
from dispatch.files.folders import readable_file


class Added(Result):
    summary: str
    added: int
    replaced: int
    unchanged: int
    skipped: list[Message]  # for each, a sentence with its name and the cause
    notes: list[Message]


@tool("Add documents", writes=True, idempotent=True, open_world=True, dispatcher_only=True)
def add_documents(desk: Desk, account: Id, paths: list[str]) -> Added:
    """Add Markdown, text, PDF and docx files, or folders of them, to an account."""
    files = [found for path in paths for found in _files(Path(path).expanduser())]
    texts: dict[str, str] = {}
    skipped = []
    for done, (filename, file) in enumerate(files):
        desk.check_cancelled()
        desk.progress(done / len(files), f"Reading {filename}")
        try:
            if filename in texts:
                raise DispatchError(f"{file} has the name of another file. Add their common folder instead.")
            texts[filename] = text_of(readable_file(desk, file, DOCUMENT_BYTES))
        except DispatchError as error:
            skipped.append(error.message)
    return _add(desk, {account: texts}, skipped)


@tool("Import a Chroma store", writes=True, idempotent=True, open_world=True, dispatcher_only=True)
def import_chroma(desk: Desk, path: str | None = None) -> Added:
    """Add the documents of a Chroma store, at `path` or else DELIVERY_DB_PATH. The store stays as it is."""
    folder = path or os.environ.get("DELIVERY_DB_PATH")
    if not folder:
        raise DispatchError("Name the Chroma store's folder, or set DELIVERY_DB_PATH.")
    return _add(desk, read_store(Path(folder).expanduser()), [])


def index_everything(desk: Desk) -> None:
    """Do now what searches would otherwise do bit by bit."""
    for account in account_names(desk):
        _index(desk, account)


def _files(path: Path) -> Iterator[tuple[str, Path]]:
    """Each with its name as a document: its path from the folder that was given."""
    if not os.path.isdir(path):  # noqa: PTH112, since Path.is_dir raises for a path that cannot exist
        yield clean_text(path.name), path
        return
    for file in sorted(path.rglob("*")):
        name = file.relative_to(path)
        if file.is_file() and not any(part.startswith((".", "~$")) for part in name.parts):
            yield clean_text(name.as_posix()), file


def _add(desk: Desk, accounts: dict[str, dict[str, str]], skipped: list[Message]) -> Added:
    outcomes: Counter[Outcome] = Counter()
    notes: list[str | None] = []
    with desk.write() as change:
        for account, texts in accounts.items():
            if usable := list(_usable(texts, skipped)):
                notes.append(prepare_account(desk, account))
                outcomes.update(store_document(desk, account, *document) for document in usable)
        if not outcomes:
            causes = [cause.fact for cause in skipped[:10]]
            causes = causes or [f"There are no files of these kinds: {', '.join(READERS)}."]
            raise DispatchError("\n".join(["Nothing was added.", *causes]))
        counts = ", ".join(f"{count} {outcome}" for outcome, count in outcomes.items())
        change.summary = f"Documents of {', '.join(accounts)}: {counts}"
    try:
        for account in accounts:
            _index(desk, account)
    except DispatchError as error:
        notes.append(error.message)
    return Added(
        summary=change.summary + (f", {len(skipped)} skipped" if skipped else ""),
        added=outcomes["added"],
        replaced=outcomes["replaced"],
        unchanged=outcomes["unchanged"],
        skipped=skipped,
        notes=[Message.of(note) for note in notes if note],
    )


def _usable(texts: dict[str, str], skipped: list[Message]) -> Iterator[tuple[str, str]]:
    for filename, content in texts.items():
        try:
            check_content(filename, content)
            yield clean_text(filename), content
        except DispatchError as error:
            skipped.append(error.message)


def _index(desk: Desk, account: str) -> None:
    update_index(desk, account)
    if meaning.enabled():
        meaning.update_vectors(desk, account)
