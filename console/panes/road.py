"""What drivers report from their pages, and the links to those pages."""

from functools import partial
from pathlib import Path
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from console.actions.messages import messages
from console.actions.pages import serve_pages
from console.dialogs.choose import Choose, choose_text
from console.dialogs.confirm import Confirm
from console.dialogs.saved import open_file
from console.keys import bind
from console.message_wording import troubles
from console.panes.pane import Pane, entitle, framed
from console.themes import ACCENT, BAD, GOOD, MUTED, WARN
from console.widgets.card import Card
from console.widgets.table import Column, Table
from console.widgets.text import Line, joined
from dispatch.core.errors import DispatchError
from dispatch.core.wording import counted
from dispatch.reporting.oversight import RoadReport, Seen, list_reports, settle_report
from dispatch.reporting.proofs.tool import save_proof
from dispatch.reporting.sharing import DeliveryLink, RouteLink, export_links, get_links, revoke_link

_ALL = 1_000_000
_STATES: dict[str, Line] = {
    "conflict": ("conflict", f"bold {BAD}"),
    "waiting": ("waiting", WARN),
    "dismissed": ("dismissed", MUTED),
    "undone": ("undone", MUTED),
}
_SEEN: dict[Seen, Line] = {
    "changed": ("change not seen", f"bold {WARN}"),
    "not_opened": ("not confirmed", MUTED),
    "seen": ("✓ seen", GOOD),
}
_ACCEPT, _DISMISS = "Accept: the driver is right", "Dismiss: the day stays as it is"

_REPORT_COLUMNS: list[Column[RoadReport]] = [
    Column("When", lambda report: report.at, 5),
    Column("Driver", lambda report: report.driver, 8, fit=18),
    Column("Report", lambda report: report.summary, 24, grow=1),
    Column("", lambda report: ("proof" * report.proof, ACCENT), 5, optional=True),
    Column("", lambda report: _STATES.get(report.state, ""), 9, optional=True),
]
_LINK_COLUMNS: list[Column[RouteLink | DeliveryLink]] = [
    Column("For", lambda link: _subject(link), 18, fit=30),
    Column(
        "Who", lambda link: (link.driver if isinstance(link, RouteLink) else link.customer) or "", 20, grow=1
    ),
]


def _subject(link: RouteLink | DeliveryLink) -> str:
    return f"Route {link.route_id[11:]}" if isinstance(link, RouteLink) else f"Order {link.delivery_id}"


class RoadPane(Pane):
    """Messages and links for drivers and customers, and the reports and proofs from phones."""

    TITLE = "Road"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "do('settle')", "Settle", priority=True, tooltip="Accept or dismiss a conflict."),
        *bind(serve_pages, messages, show=True),
        Binding(
            "c", "do('copy_link')", "Copy link", tooltip="Copy a driver's link, or a customer's message."
        ),
        Binding("o", "do('open_proof')", "Open proof", tooltip="Open the order's proof as a PDF."),
        Binding("s", "do('save_proof')", "Save proof", tooltip="Save the order's proof as a PDF."),
        Binding(
            "e", "do('export')", "Export links", tooltip="Write the customers' links and messages as CSV."
        ),
        Binding("r", "do('revoke')", "Revoke", tooltip="Make a link open nothing."),
        Binding(
            "slash", "do('find')", "Find", show=False, tooltip="Find an earlier report, to open its proof."
        ),
    ]

    def __init__(self) -> None:
        super().__init__()
        empty = (
            "No report from a phone on this date.\n\nPress d to serve the pages, and c for a driver's link."
        )
        self.reports = framed(Table(_REPORT_COLUMNS, lambda report: report.report_id, empty=empty))
        self.detail, self.outbox = Card(classes="note"), Card(classes="note")
        columns: list[Column[tuple[str, Seen]]] = [
            Column("Route", lambda page: page[0], 10, fit=24),
            Column("Driver", lambda page: self.day.routes[page[0]].driver or "", 16, fit=24),
            Column("Its page", lambda page: _SEEN[page[1]], 16, grow=1),
        ]
        empty = "No route has a link yet. Press c for one. With a public address set, sheets carry them."
        self.pages = framed(Table(columns, lambda page: page[0], empty=empty), "Routes", classes="pages")

    def compose(self) -> ComposeResult:
        yield from (self.reports, self.detail, self.outbox, self.pages)

    def show(self) -> None:
        road = self.day.road
        conflicts, following = road.conflicts if road else [], self.reports.cursor == 0
        others = [report for report in road.reports if report.state != "conflict"] if road else []
        on_conflict = self.reports.current and self.reports.current.state == "conflict"
        self.reports.show([*conflicts, *others])
        if following and not on_conflict:
            self.reports.move_to(0)
        entitle(self.reports, "Reports" + f" · {counted(len(conflicts), 'conflict')}" * bool(conflicts))
        seen = road.pages if road else {}
        pages = [
            (vehicle, seen[route.route_id])
            for vehicle, route in self.day.routes.items()
            if route.route_id in seen
        ]
        self.pages.show(sorted(pages, key=lambda page: list(_SEEN).index(page[1])))
        self.outbox.display = bool(lines := troubles(self.day.outbox))
        self.outbox.show(*lines)
        self.on_table_highlighted()

    def on_table_highlighted(self) -> None:
        report = self.reports.current
        self.detail.show(
            joined([report.summary, (report.cause or "", WARN), (report.date, MUTED)]) if report else ""
        )

    def action_do(self, name: str) -> None:
        """On the report that is under the cursor now: another may take its place at any moment."""
        self.console.attempt(partial(getattr(self, f"_{name}"), self.reports.current))

    async def _settle(self, report: RoadReport | None) -> None:
        if not report or report.state == "applied":
            return
        intro: list[Line] = [
            f"{report.date} {report.at} {report.driver}: {report.summary}",
            (report.cause or "", WARN),
        ]
        if choice := await self.console.ask(choose_text("Settle", "", [_ACCEPT, _DISMISS], intro=intro)):
            self.console.report(await self.console.call(settle_report, report.report_id, choice == _ACCEPT))

    async def _written_proof(self, report: RoadReport | None) -> tuple[str, str]:
        if not report or not report.delivery_id:
            raise DispatchError("Put the cursor on a report about an order first.")
        saved = await self.console.call(save_proof, report.date, report.delivery_id)
        return saved.summary, saved.path

    async def _save_proof(self, report: RoadReport | None) -> None:
        summary, path = await self._written_proof(report)
        await self.console.show_files(summary, [path])

    async def _open_proof(self, report: RoadReport | None) -> None:
        summary, path = await self._written_proof(report)
        if await open_file(Path(path)):
            self.console.tell(summary)
        else:
            await self.console.show_files(summary, [path], ["This computer has nothing to open it with."])

    async def _find(self, _: object) -> None:
        every = (await self.console.call(list_reports, self.day.date, _ALL)).reports
        if report := await self.console.ask(Choose("Open a proof", _REPORT_COLUMNS, every)):
            await self._open_proof(report)

    async def _chosen_link(self, heading: str) -> RouteLink | DeliveryLink | None:
        links = await self.console.call(get_links, self.day.date)
        intro: list[Line] = [(note.fact, WARN) for note in links.notes]
        return await self.console.ask(
            Choose(heading, _LINK_COLUMNS, [*links.routes, *links.deliveries], intro=intro)
        )

    async def _copy_link(self, _: object) -> None:
        if link := await self._chosen_link("Copy a link"):
            text = link.url if isinstance(link, RouteLink) else link.message
            if await self.console.ask(Confirm(_subject(link), [text], "Copy")):
                self.console.copy(text)

    async def _export(self, _: object) -> None:
        written = await self.console.call(export_links, self.day.date)
        await self.console.show_files(written.summary, [written.path or ""], written.notes)

    async def _revoke(self, _: object) -> None:
        date = self.day.date
        if link := await self._chosen_link("Revoke a link"):
            warning = "Its link, also on a printed sheet, will open nothing. This cannot be undone."
            if await self.console.ask(Confirm(_subject(link), [warning], "Revoke", risky=True)):
                which = link.model_dump(include={"route_id", "delivery_id"})
                self.console.report(await self.console.call(revoke_link, date, **which))
