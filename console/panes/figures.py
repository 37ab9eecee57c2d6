"""The recorded figures, as charts."""

from functools import partial
from typing import ClassVar, Literal, get_args

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal

from console import entries
from console.dialogs.fill import Fill
from console.entries import DateRange, Entry, Values
from console.panes.pane import Pane, entitle, framed
from console.themes import ACCENT, KEY, MUTED, STRONG
from console.widgets.card import Card
from console.widgets.chart import columns, sparkline
from console.widgets.form import Form
from console.widgets.links import Link, Links
from console.widgets.table import Column, Table
from console.widgets.text import Line, bar, joined
from dispatch.core.clock import days_after
from dispatch.core.desk import Desk
from dispatch.core.validation import validated
from dispatch.figures.ledger import Filters
from dispatch.figures.metrics import COSTS, shown
from dispatch.figures.overview import Figure, Group, overview, query_data
from dispatch.figures.reports import generate_report
from dispatch.files.folders import write_file

PERIODS = {"Day": 1, "Week": 7, "Month": 30, "Quarter": 90, "Year": 365}
Grouping = Literal["vehicle", "depot", "account"]
GROUPINGS: tuple[Grouping, ...] = get_args(Grouping)
_NARROWING = [
    Entry("depot_id", "Depot", "all"),
    Entry("vehicle_id", "Vehicle", "all"),
    Entry("account", "Account", "all"),
]


class FiguresPane(Pane):
    """What was recorded in the period that ends on the date shown, beside the period before."""

    TITLE = "Figures"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("right", "turn(1)", "Period", key_display="←→", tooltip="Show a longer or a shorter period."),
        Binding("left", "turn(-1)", show=False),
        Binding("b", "regroup", "Split by", tooltip="Split the figure by vehicle, depot or account."),
        Binding("v", "narrow", "Filter", tooltip="Give exact dates, or one depot, vehicle or account."),
        Binding("s", "save", "Save report", tooltip="Write these figures as a Markdown report."),
    ]

    def __init__(self) -> None:
        super().__init__()
        self.period = "Week"
        self.grouping: Grouping = GROUPINGS[0]
        self.narrowed: Values = {}
        figures: list[Column[Figure]] = [
            Column("Figure", lambda figure: figure.label, 20),
            Column("Now", lambda figure: (shown(figure.value, figure.unit), STRONG), 11, right=True),
            Column("Before", lambda figure: (shown(figure.previous, figure.unit), MUTED), 11, right=True),
            Column(
                "  Trend", lambda f: ("  " + sparkline([p.value for p in f.series][-31:]), ACCENT), 12, fit=33
            ),
            Column("", lambda figure: (figure.definition, MUTED), 50, grow=1, spare=1),
        ]
        self.table = framed(Table(figures, lambda figure: figure.metric), classes="figures")
        self.periods = Links(self._period_links, acting_on=self)
        self.chart = framed(Card(), classes="chart")
        self._share: Column[Group] = Column("", self._bar, 4, grow=1)
        groups: list[Column[Group]] = [
            Column("", lambda group: group.name, 4, fit=14),
            self._share,
            Column(
                "",
                lambda g: shown(g.value, self.table.current.unit if self.table.current else ""),
                9,
                right=True,
            ),
        ]
        self.groups = framed(
            Table(groups, lambda group: group.name, empty="Nothing recorded."), classes="groups"
        )
        self._largest = 1.0

    def compose(self) -> ComposeResult:
        yield from (self.periods, self.table, Horizontal(self.chart, self.groups))

    def _period_links(self) -> list[Link]:
        chosen = "" if "time_range" in self.narrowed else self.period
        links = [
            Link((f" {n} ", f"bold reverse {ACCENT}" if n == chosen else MUTED), f"period('{n}')")
            for n in PERIODS
        ]
        return [
            *links,
            Link(joined([[("v", KEY), " Filter"], *self.narrowed.values()]), "narrow", right=True),
        ]

    def _bar(self, group: Group) -> Line:
        return bar((group.value or 0) / self._largest, self.groups.width_of(self._share), ACCENT)

    def _asked(self, narrowed: Values) -> tuple[str, Filters]:
        last, filters = self.day.date, dict(narrowed)
        time_range = filters.pop("time_range", f"{days_after(last, 1 - PERIODS[self.period])}..{last}")
        return time_range, validated(Filters, filters)

    def show(self) -> None:
        self.periods.refresh()
        self.load(self._read)

    async def _read(self) -> None:
        figures = await self.console.call(overview, *self._asked(self.narrowed))
        figures = [each for each in figures if self.day.has_rates or each.metric not in COSTS]
        self.table.styles.height = len(figures) + 3
        self.table.show(figures)

    def on_table_highlighted(self, event: Table.Highlighted) -> None:
        if event.table is self.table and (figure := self.table.current):
            entitle(self.table, joined([f"{figure.start} to {figure.end}", *figure.notes[:2]]))
            self._draw(figure)
            self.load(partial(self._split, figure), "groups")

    def on_resize(self) -> None:
        if self.table.current:
            self.call_after_refresh(self._draw, self.table.current)

    def _draw(self, figure: Figure) -> None:
        entitle(self.chart, f"{figure.label}, by {figure.step}")
        if figure.value is None:
            self.chart.show(
                ("Nothing was recorded for this in the period.", MUTED), (figure.definition, MUTED)
            )
        else:
            ends = figure.series[0].date[5:], figure.series[-1].date[5:]
            self.chart.show(
                *columns([point.value for point in figure.series], ends, *self.chart.size, ACCENT)
            )

    async def _split(self, figure: Figure) -> None:
        asked = (figure.metric, *self._asked(self.narrowed), self.grouping)
        groups = (await self.console.call(query_data, *asked)).groups or []
        self._largest = max((group.value for group in groups if group.value), default=1)
        self.groups.show(groups)
        entitle(self.groups, f"By {self.grouping}")

    def action_period(self, period: str) -> None:
        self.period = period
        self.narrowed.pop("time_range", None)
        self.show()

    def action_turn(self, step: int) -> None:
        names = list(PERIODS)
        self.action_period(names[(names.index(self.period) + step) % len(names)])

    def action_regroup(self) -> None:
        self.grouping = GROUPINGS[(GROUPINGS.index(self.grouping) + 1) % len(GROUPINGS)]
        self.show()

    def action_narrow(self) -> None:
        today, hint = self.console.today, "as chosen above; or 2027-03, mon..today, yesterday"
        form = [DateRange("time_range", "Dates", hint, today=today, after=days_after(today, -7)), *_NARROWING]

        async def submit(filled: Form) -> Values:
            narrowed = entries.given(form, filled.values)
            await self.console.call(overview, *self._asked(narrowed))
            self.narrowed = narrowed
            self.show()
            return narrowed

        self.app.push_screen(Fill("Figures for", entries.fields(form, None, **self.narrowed), submit, "Show"))

    def action_save(self) -> None:
        time_range, filters = self._asked(self.narrowed)

        def write(desk: Desk) -> str:
            report = generate_report(desk, "custom", time_range=time_range, filters=filters)
            return str(write_file(desk, f"report-{report.start}-{report.end}.md", report.content.encode()))

        async def save() -> None:
            await self.console.show_files("Wrote the report", [await self.console.call(write)])

        self.console.attempt(save)
