"""A report's findings, and how they are set as Markdown or plain text."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from textwrap import indent

from rich.cells import cell_len

from dispatch.core.arguments import Result
from dispatch.figures.metrics import METRICS, MetricName, shown
from dispatch.files import markdown

Cells = Sequence[str]

_BAR_CELLS = 24
_EIGHTHS = " ▏▎▍▌▋▊▉"
_NAME_CHARS = 40
_CHARTED: tuple[MetricName, ...] = ("deliveries", "km", "on_time_rate")


class Row(Result):
    name: str
    values: dict[MetricName, int | float | None]


class Table(Result):
    by: str
    rows: list[Row]
    total: int
    more: str | None = None


class Findings(Result):
    title: str
    filters: dict[str, str]
    notes: list[str]
    units: dict[MetricName, str]
    period: Row
    previous: Row
    counts: dict[str, int]
    tables: list[Table]


@dataclass(frozen=True)
class _Style:
    heading: Callable[[str, int], str]
    paragraph: Callable[[str], str]
    table: Callable[[Cells, Sequence[Cells]], str]
    chart: Callable[[str], str]


def to_markdown(findings: Findings, charts: bool) -> str:
    style = _Style(
        heading=lambda text, level: f"{'#' * level} {text}",
        paragraph=markdown.literal,
        table=markdown.table,
        chart=lambda lines: indent(lines, "    "),  # unlike a fence, no name can end this block
    )
    return "\n\n".join(_blocks(findings, charts, style)) + "\n"


def to_text(findings: Findings, charts: bool) -> str:
    style = _Style(
        heading=lambda text, level: f"{text}\n{('=' if level == 1 else '-') * len(text)}",
        paragraph=str,
        table=lambda columns, rows: _aligned([columns, *rows]),
        chart=str,
    )
    return "\n\n".join(_blocks(findings, charts, style)) + "\n"


def _blocks(findings: Findings, charts: bool, style: _Style) -> Iterator[str]:
    yield style.heading(findings.title, 1)
    if findings.filters:
        only = (f"{name.removesuffix('_id')} {value}" for name, value in findings.filters.items())
        yield style.paragraph(f"Only {', '.join(only)}.")
    yield from map(style.paragraph, findings.notes)
    if not any(findings.period.values.values()):
        return
    units = findings.units
    labels = [METRICS[name].label for name in units]
    summary = zip(labels, _values(findings.period, units), _values(findings.previous, units), strict=True)
    yield style.table(["Figure", findings.period.name, findings.previous.name], list(summary))
    yield "{delivered:,} delivered ({late:,} late), {failed:,} failed, {unfinished:,} unfinished.".format_map(
        findings.counts
    )
    for table in findings.tables:
        yield style.heading(f"By {table.by}", 2)
        yield style.table(
            [table.by.capitalize(), *labels], [[_name(row), *_values(row, units)] for row in table.rows]
        )
        if table.more:
            yield style.paragraph(table.more)
    if charts and findings.tables:
        yield from _charts(findings.tables, units, style)


def _charts(tables: Sequence[Table], units: dict[MetricName, str], style: _Style) -> Iterator[str]:
    """Over time, or for a single day over its vehicles."""
    table = next((table for table in tables if table.by != "depot"), tables[0])
    for name in _CHARTED:
        metric, values = METRICS[name], [row.values[name] for row in table.rows]
        if any(value is not None for value in values):
            full = 100 if units[name] == "%" else max(filter(None, values), default=1)
            lines = [
                [_name(row), shown(value, units[name])] for row, value in zip(table.rows, values, strict=True)
            ]
            bars = (_bar((value or 0) / full) for value in values)
            yield style.heading(f"{metric.label} by {table.by}", 2)
            rows = zip(_aligned(lines).split("\n"), bars, strict=True)
            yield style.chart("\n".join(f"{line} {bar}".rstrip() for line, bar in rows))


def _bar(share: float) -> str:
    whole, eighths = divmod(round(share * _BAR_CELLS * 8), 8)
    return "█" * whole + _EIGHTHS[eighths]


def _aligned(rows: Sequence[Cells]) -> str:
    """Names to the left, numbers to the right."""
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    return "\n".join(
        "  ".join([name + " " * (widths[0] - cell_len(name)), *map(str.rjust, numbers, widths[1:])])
        for name, *numbers in rows
    )


def _name(row: Row) -> str:
    return row.name if len(row.name) <= _NAME_CHARS else row.name[: _NAME_CHARS - 1] + "…"


def _values(row: Row, units: dict[MetricName, str]) -> list[str]:
    return [shown(row.values[name], unit) for name, unit in units.items()]
