"""Saving, listing, reading and removing an account's documents."""

from typing import Annotated, Literal
from urllib.parse import quote

from pydantic import AfterValidator, Field

from data.documents import library
from dispatch.core.arguments import Count, Id, Positive, Result, clean_text
from dispatch.core.desk import Desk
from dispatch.core.errors import DispatchError, unknown
from dispatch.core.limits import DOCUMENT_BYTES, check_size
from dispatch.core.paging import Page, fitting, next_offset
from dispatch.core.tools import tool
from dispatch.documents.accounts import find_account, same_account
from dispatch.documents.index import update_index

Outcome = Literal["added", "replaced", "unchanged"]


def _filename(name: str) -> str:
    name = clean_text(name)
    if not name.strip("."):
        raise ValueError("should be a name such as contract.md")
    return name


Filename = Annotated[str, Field(max_length=255), AfterValidator(_filename)]


class Document(Result):
    filename: str
    uri: str
    characters: int
    saved_at: str
    sample: bool = False


class Documents(Page):
    account: str
    documents: list[Document]


class SavedDocument(Result):
    account: str
    filename: str
    uri: str
    outcome: Outcome
    note: str | None = None


class Removed(Result):
    account: str
    removed: int


@tool("List documents")
def list_documents(desk: Desk, account: Id, limit: Positive | None = None, offset: Count = 0) -> Documents:
    """List one account's documents. Each `uri` is a resource with the whole text."""
    account = find_account(desk, account)
    rows = library.documents_of(desk.db, account)
    listed = (Document(uri=document_uri(account, row.filename), **row._asdict()) for row in rows[offset:])
    shown = fitting(desk, listed, limit)
    following = next_offset(offset, len(shown), len(rows))
    return Documents(account=account, documents=shown, total=len(rows), next_offset=following)


@tool("Save a document", writes=True, idempotent=True)
def save_document(desk: Desk, account: Id, filename: Filename, content: str) -> SavedDocument:
    """Save text as an account's document, replacing one of that filename. The account may be new.

    Args:
        filename: Such as notes.md
    """
    check_content(filename, content)
    with desk.write() as change:
        note = prepare_account(desk, account)
        outcome = store_document(desk, account, filename, content)
        change.summary = f"Saved the document {filename} of {account}"
    update_index(desk, account)
    uri = document_uri(account, filename)
    return SavedDocument(account=account, filename=filename, uri=uri, outcome=outcome, note=note)


@tool("Remove documents", writes=True, dispatcher_only=True)
def remove_documents(desk: Desk, account: Id, filenames: list[Filename]) -> Removed:
    """Remove documents of an account. `undo` brings them back."""
    with desk.write() as change:
        account = find_account(desk, account)
        known = filenames_of(desk, account)
        if missing := set(filenames) - set(known):
            raise unknown(f"{account} document", min(missing), known, "filenames")
        library.delete_documents(desk.db, account, filenames)
        what = filenames[0] if len(filenames) == 1 else f"{len(set(filenames))} documents"
        change.summary = f"Removed {what} of {account}"
    return Removed(account=account, removed=len(set(filenames)))


def read_document(desk: Desk, account: str, filename: str) -> str:
    """The whole text, exactly as it was saved."""
    with desk.read():
        account, filename = find_account(desk, clean_text(account)), clean_text(filename)
        content = library.content_of(desk.db, account, filename)
        if content is None:
            raise unknown(f"{account} document", filename, filenames_of(desk, account), "filename")
    return content


def filenames_of(desk: Desk, account: str) -> list[str]:
    return [row.filename for row in library.documents_of(desk.db, find_account(desk, account))]


def document_uri(account: str, filename: str) -> str:
    return f"delivery://{quote(account, safe='')}/{quote(filename, safe='')}"


def check_content(filename: str, content: str) -> None:
    try:
        check_size(len(content.encode()), DOCUMENT_BYTES, f"The text of {filename}")
    except UnicodeEncodeError as error:
        raise DispatchError(f"{filename} has half a character at position {error.start}.") from error
    if "\0" in content:
        raise DispatchError(f"{filename} is not text: it has a NUL character.")
    if not content.strip():
        raise DispatchError(f"{filename} has no text.")


def prepare_account(desk: Desk, account: str) -> str | None:
    """Make an account ready for the user's own documents, and say what that took."""
    existing = same_account(account, library.document_accounts(desk.db))
    if existing and library.has_samples(desk.db, existing):
        library.delete_documents(desk.db, existing, filenames_of(desk, existing))
        return f"The made-up sample documents of {existing} were removed."
    if existing not in (None, account):
        message = (
            f"There is already an account '{existing}'. Spell it so to add to it; "
            "another customer needs a name that differs by more than letter case."
        )
        raise DispatchError(message, {"account": message})
    return None


def store_document(desk: Desk, account: str, filename: str, content: str) -> Outcome:
    before = library.content_of(desk.db, account, filename)
    if before == content:
        return "unchanged"
    saved_at = desk.now().replace(tzinfo=None).isoformat(timespec="seconds")
    library.put_document(desk.db, account, filename, saved_at, content)
    return "added" if before is None else "replaced"
