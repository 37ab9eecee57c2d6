"""What an import reports."""

from dispatch.day.views.results import Change
from dispatch.desk import Desk
from dispatch.fields import Result, clean_text
from dispatch.importing.columns.layout import Column
from dispatch.importing.questions import Question
from dispatch.importing.rows.drafts import Draft
from dispatch.importing.rows.rejects import Rejected
from dispatch.importing.vocabulary import NAMES, Kind
from dispatch.paging import fitting

PREVIEW_ROWS = 20
PREVIEW_CHARS = 80


class Source(Result):
    """How the file was read."""

    format: str
    encoding: str | None = None
    separator: str | None = None
    sheet: str | None = None
    header_line: int | None = None


class ColumnPreview(Result):
    header: str
    sample: str | None = None
    field: str | None = None
    unit: str | None = None


class RowPreview(Result):
    line: int
    values: dict[str, str]  # by field, as they would be stored


class Preview(Result):
    fields: list[str]  # what a column may be mapped to
    columns: list[ColumnPreview]
    rows: list[RowPreview]


class Imported(Result):
    summary: str
    dry_run: bool
    source: Source
    mapping: dict[str, str]  # fields by header
    unused_columns: list[str]
    questions: list[Question]  # only in a dry run; the rows that they concern are not counted
    added: int
    updated: int
    unchanged: int
    rejected_count: int  # rows
    rejected: list[Rejected]
    rejected_file: str | None = None
    dates: list[str]
    unlocated: int  # deliveries that were kept without a location
    notes: list[str]
    affected_plans: list[Change]
    preview: Preview | None = None  # of a dry run


def preview_of(desk: Desk, kind: Kind, columns: list[Column], drafts: list[Draft]) -> Preview:
    described = (
        ColumnPreview(
            header=column.header,
            sample=_shown(next(filter(None, column.cells), "")) or None,
            field=column.field,
            unit=column.unit,
        )
        for column in columns
    )
    rows = (
        RowPreview(
            line=draft.row.line,
            values={name: _shown(value) for name, value in draft.fields.items() if value is not None},
        )
        for draft in drafts
    )
    return Preview(
        fields=list(NAMES[kind]),
        columns=fitting(desk, described, share=0.2),
        rows=fitting(desk, rows, PREVIEW_ROWS, share=0.1),
    )


def _shown(value: object) -> str:
    if isinstance(value, list):
        return ", ".join(map(_shown, value))
    if isinstance(value, dict):
        return f"{value['start'] or ''}-{value['end'] or ''}"
    return clean_text(
        str(value).removesuffix(".0") if isinstance(value, float) else str(value)[:PREVIEW_CHARS]
    )
