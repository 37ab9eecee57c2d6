"""An account's documents, to search and read."""

from collections.abc import Hashable
from functools import partial
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Container, Horizontal, Vertical

from console import entries
from console.dialogs.choose import choose_text
from console.dialogs.confirm import Confirm
from console.dialogs.files import PickFile
from console.dialogs.fill import Fill
from console.panes.pane import Pane, entitle, framed
from console.themes import KEY, MUTED, STRONG
from console.widgets.form import Form
from console.widgets.links import Link, Links
from console.widgets.reader import Reader
from console.widgets.search import Search
from console.widgets.table import Column, Table
from console.widgets.text import Line
from dispatch.core.wording import counted
from dispatch.documents.accounts import account_names
from dispatch.documents.files import READERS
from dispatch.documents.intake import Added
from dispatch.documents.library import Document, list_documents, read_document, remove_documents
from dispatch.documents.search import Passage, search_delivery_docs

Found = Document | Passage
_PASSAGES = 20
_NOTHING = "No documents yet. Press + to add contracts, reports or site instructions."


def _filename(found: Found) -> str:
    return found.filename if isinstance(found, Document) else found.source


def _key(found: Found) -> Hashable:
    return _filename(found), getattr(found, "number", 0)


def _gist(found: Found) -> Line:
    return (
        " ".join(found.text.replace("#", "").split())
        if isinstance(found, Passage)
        else (f"saved {found.saved_at[:10]}", MUTED)
    )


class DocumentsPane(Pane):
    """Contracts, reports and site instructions, one account at a time. Tab goes to the text, to scroll it."""

    TITLE = "Documents"
    SHORT = "Docs"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("slash", "search", "Search", tooltip="Find passages in this account's documents."),
        Binding("a", "account", "Account", tooltip="Go to another account."),
        Binding("plus", "add", "Add", tooltip="Add Markdown, text, PDF or Word files, or a folder of them."),
        Binding("delete", "remove", "Remove", show=False, tooltip="Remove the document under the cursor."),
        Binding("enter", "to_list", "To the list"),
        Binding("escape", "clear", "Clear"),
    ]

    def __init__(self) -> None:
        super().__init__()
        self.accounts: list[str] = []
        self.account = ""
        self.chooser = Links(
            lambda: [Link([("a", KEY), " Account ", (self.account, STRONG)], "account", right=True)],
            acting_on=self,
        )
        columns: list[Column[Found]] = [
            Column("Document", _filename, 10, fit=30),
            Column("", _gist, 10, grow=1),
        ]
        self.table = Table(columns, _key)
        self.search = Search("/ Search this account", self.table)
        self.list = framed(
            Vertical(Horizontal(self.search, self.chooser, classes="bar"), self.table), classes="list"
        )
        self.reader = framed(Reader())

    def compose(self) -> ComposeResult:
        yield Container(self.list, self.reader, classes="split")

    def show(self) -> None:
        self.load(self._read)

    async def _read(self) -> None:
        call, query = self.console.call, self.search.value.strip()
        self.accounts = await call(account_names)
        if self.account not in self.accounts:
            self.account = next(iter(self.accounts), "")
        self.chooser.refresh()
        found: list[Found] = []
        if self.account and query:
            found += (await call(search_delivery_docs, self.account, query, _PASSAGES)).passages
        elif self.account:
            found += (await call(list_documents, self.account)).documents
        self.table.empty = "No passage matches. Try other words." if query else _NOTHING
        self.table.show(found)
        entitle(self.list, counted(len(found), "passage" if query else "document"))

    def on_table_highlighted(self) -> None:
        self.load(partial(self._open, self.table.current), "text")

    async def _open(self, found: Found | None) -> None:
        text = await self.console.call(read_document, self.account, _filename(found)) if found else ""
        self.reader.show(text, found.text if isinstance(found, Passage) else "")
        entitle(self.reader, _filename(found) if found else "")

    def on_input_changed(self) -> None:
        self.table.show([])
        self.show()

    def on_table_chosen(self) -> None:
        self.reader.focus()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "clear" or self.screen.focused is not self.table or bool(self.search.value)

    def action_search(self) -> None:
        self.search.focus()

    def action_to_list(self) -> None:
        self.table.focus()

    def action_clear(self) -> None:
        if not self.reader.has_focus:
            self.search.clear()
        self.table.focus()

    def action_account(self) -> None:
        self.app.push_screen(choose_text("Account", "", self.accounts, start=self.account), self._go_to)

    def _go_to(self, account: str | None) -> None:
        if account:
            self.table.show([])
            self.account = account
            self.show()

    def action_add(self) -> None:
        self.console.attempt(self._add)

    async def _add(self) -> None:
        console, form = self.console, [entries.Entry("account", "Account", "an existing or a new one")]

        async def submit(filled: Form) -> str | None:
            return filled.values["account"] or None

        path = await console.pick(PickFile("Add documents", console.folder, list(READERS), folders=True))
        if path is None:
            return
        start = entries.fields(form, account=self.account)
        account = await console.ask(Fill(f"Add {path.name} to", start, submit, "Add"))
        arguments = {"account": account, "paths": [str(path)]}
        if account and (added := await console.job("Adding documents", "add_documents", arguments, Added)):
            console.report(added)
            self._go_to(account)

    def action_remove(self) -> None:
        if self.table.current:
            self.console.attempt(partial(self._remove, self.account, _filename(self.table.current)))

    async def _remove(self, account: str, filename: str) -> None:
        if await self.console.ask(
            Confirm("Remove", [f"Remove {filename} of {account}? You can undo it with u."], "Remove")
        ):
            await self.console.call(remove_documents, account, [filename])
            self.console.tell(f"Removed {filename} of {account}")
