"""`routedesk docs`."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from cyclopts import App

if TYPE_CHECKING:
    from dispatch.core.desk import Desk
    from dispatch.documents.intake import Added

docs = App(name="docs", help="Add, list, search and remove accounts' documents.", help_format="plaintext")


@docs.command
def add(account: str, path: str, /, *more: str) -> int:
    """Add Markdown, text, PDF and docx files, or folders of them, to an account."""
    from dispatch.documents.intake import add_documents

    with _desk() as desk:
        added = add_documents(desk, account, [path, *more])
    return _report(added)


@docs.command
def chroma(folder: str | None = None, /) -> int:
    """Add the documents of a Chroma store, in FOLDER or else at DELIVERY_DB_PATH."""
    from dispatch.documents.intake import import_chroma

    with _desk() as desk:
        added = import_chroma(desk, folder)
    return _report(added)


@docs.command(name="list")
def list_(account: str | None = None, /) -> None:
    """List the accounts, or one account's documents."""
    from dispatch.documents.accounts import list_accounts
    from dispatch.documents.library import list_documents

    with _desk() as desk:
        if account is None:
            rows = [
                (
                    each.account,
                    f"{each.documents} documents, {each.open_deliveries} open deliveries",
                    each.sample,
                )
                for each in list_accounts(desk).accounts
            ]
        else:
            rows = [
                (each.filename, f"{each.saved_at[:10]}  {each.characters:>9,} characters", each.sample)
                for each in list_documents(desk, account).documents
            ]
    for name, details, sample in rows:
        print(f"{name:{max(len(row[0]) for row in rows)}}  {details}{'  (sample)' * sample}")
    if not rows:
        print("There are no documents. Add some with: routedesk docs add ACCOUNT FILE")


@docs.command
def search(account: str, word: str, /, *more: str, limit: int = 5) -> None:
    """Print the passages of an account's documents that match some words or a question best."""
    from dispatch.documents.search import search_delivery_docs

    with _desk() as desk:
        found = search_delivery_docs(desk, account, " ".join((word, *more)), limit)
    for passage in found.passages:
        _print(" · ".join(filter(None, (passage.source, passage.section, "sample" * found.sample))))
        _print(passage.text, indent="    ")
        print()
    if found.note:
        print(found.note)


@docs.command
def remove(account: str, filename: str, /, *more: str) -> None:
    """Remove documents from an account."""
    from dispatch.documents.library import remove_documents

    with _desk() as desk:
        result = remove_documents(desk, account, [filename, *more])
    print(f"Removed {result.removed} from {result.account}. To take that back: routedesk call undo")


@docs.command
def index() -> None:
    """Finish the search index now, as after installing the semantic extra."""
    from dispatch.documents.intake import index_everything

    with _desk() as desk:
        index_everything(desk)
    print("The index is up to date.")


@contextmanager
def _desk() -> Iterator["Desk"]:
    from console.commands.progress import progress_line
    from dispatch.core.desk import Desk

    with Desk.open(result_chars=None) as desk, progress_line(desk):
        yield desk


def _report(added: "Added") -> int:
    _print("\n".join((added.summary, *added.notes)))
    for cause in added.skipped:
        print(f"Skipped: {cause}", file=sys.stderr)
    return 1 if added.skipped else 0


def _print(text: str, indent: str = "") -> None:
    from dispatch.core.arguments import clean_text

    for line in filter(None, map(clean_text, text.splitlines())):
        print(indent + line)
