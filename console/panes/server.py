"""The background server, the hosts that have been here, and how to connect another."""

from functools import partial
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from console import wording
from console.actions.messages import messages
from console.actions.pages import serve_pages
from console.keys import bind
from console.panes.pane import Pane, framed
from console.themes import MUTED
from console.widgets.card import Card
from console.widgets.reader import Reader
from console.widgets.table import Column, Table
from console.widgets.text import Line, facts
from dispatch.office.hosts import Host, host_configuration, hosts_seen

COLUMNS: list[Column[Host]] = [
    Column("Host", lambda host: f"◆ {host.name}", 16, grow=1),
    Column("Version", lambda host: host.version, 10),
    Column("Protocol", lambda host: host.protocol, 10),
    Column("Calls", lambda host: f"{host.calls:,}", 7, right=True),
    Column("Last seen", lambda host: f"{host.last_seen:%Y-%m-%d %H:%M}", 17, right=True),
]


class ServerPane(Pane):
    """The console's server does its long jobs. Each LLM host starts one of its own, on the same database."""

    TITLE = "Server"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("s", "switch", "Start or stop", tooltip="Stop the background server, or start it."),
        Binding("r", "restart", "Restart", tooltip="Stop the background server and start it again."),
        *bind(serve_pages, messages, show=True),
        Binding(
            "c",
            "copy('claude_desktop')",
            "Copy for Desktop",
            tooltip="Copy the configuration for Claude Desktop.",
        ),
        Binding(
            "k",
            "copy('claude_code')",
            "Copy for Code",
            tooltip="Copy the command that adds routedesk to Claude Code.",
        ),
    ]

    def __init__(self) -> None:
        super().__init__()
        self.state = framed(Card(), "Background server", classes="state")
        empty = "No LLM host has connected yet. Give one the configuration below."
        self.hosts = framed(
            Table(COLUMNS, lambda host: host.name, empty=empty), "Hosts seen lately", classes="hosts"
        )
        self.setup = framed(Reader(), "Connecting a host")
        self.configuration = host_configuration(self.console.desk)

    def compose(self) -> ComposeResult:
        yield from (self.state, self.hosts, self.setup)

    def show(self) -> None:
        self.tick()
        code, desktop = self.configuration.claude_code, self.configuration.claude_desktop
        self.setup.show(
            f"# Claude Code: run this\n{code}\n\n# Claude Desktop: add to its configuration\n{desktop}"
        )
        self.load(self._read)

    async def _read(self) -> None:
        self.hosts.show(await self.console.reader(hosts_seen))

    def tick(self) -> None:
        server = self.console.server
        note = ". A long job starts it again." if server.state in ("off", "failed") else ""
        since = server.since.astimezone(self.console.desk.now().tzinfo)
        state = [wording.SERVER_STATES[server.state], (f" since {since:%H:%M:%S}{note}", MUTED)]
        lines: list[tuple[str, Line | None]] = [
            ("State", list(state)),
            ("Database", str(server.database)),
            ("Log", str(server.log)),
            ("Pages", self._pages() if self.day.road or self.console.pages.state != "off" else None),
        ]
        self.state.show(*facts(lines))

    def _pages(self) -> Line:
        pages = self.console.pages
        said = {"running": f" on {pages.address}", "failed": f". Its log is {pages.log}"}
        return [wording.PAGES_STATES[pages.state], (said.get(pages.state, ""), MUTED)]

    def action_switch(self) -> None:
        self.console.attempt(partial(self._turn, on=self.console.server.state in ("off", "failed")))

    def action_restart(self) -> None:
        self.console.attempt(partial(self._turn, on=True))

    async def _turn(self, *, on: bool) -> None:
        self.console.refuse_if_busy()
        await self.console.server.stop()
        if on:
            self.console.server.start()
        self.tick()

    def action_copy(self, host: str) -> None:
        self.console.copy(getattr(self.configuration, host))
