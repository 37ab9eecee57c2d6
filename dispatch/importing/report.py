"""What an import reports."""

from collections import defaultdict
from collections.abc import Iterator

from data.places.addresses import current_map
from data.records.deliveries import deliveries_on
from data.records.fleet import all_vehicles
from dispatch.core.arguments import Result, clean_text
from dispatch.core.desk import Desk
from dispatch.core.errors import some
from dispatch.core.messages import Message, Next
from dispatch.core.paging import LEFT_OUT, fitting
from dispatch.core.wording import capped, counted, did
from dispatch.day.views.results import Change
from dispatch.editing.outcome import Saved
from dispatch.importing.columns.column import Layout
from dispatch.importing.columns.fields import choices_for
from dispatch.importing.files.grid import Grid
from dispatch.importing.questions import Question
from dispatch.importing.reader import Reading
from dispatch.importing.rows.draft import Draft
from dispatch.importing.rows.rejects import Rejected, rejections
from dispatch.importing.rows.states import ASIDES, Aside
from dispatch.importing.store.batch import Batch
from dispatch.importing.store.fleet import NOT_FOUND

PREVIEW_ROWS = 20
PREVIEW_CHARS = 80
MOST_NAMED = 60  # dates, and unused columns
_LOAD_A_MAP = Next("load a map to find them on", "build_map")
_SINGULAR = {"deliveries": "delivery", "vehicles": "vehicle", "depots": "depot", "results": "result"}


class Source(Result):
    """How the file was read."""

    format: str
    encoding: str | None = None
    separator: str | None = None
    sheet: str | None = None
    header_line: int | None = None

    @classmethod
    def of(cls, grid: Grid, header_line: int | None) -> "Source":
        how = {name: getattr(grid, name) for name in ("format", "encoding", "separator", "sheet")}
        return cls(**how, header_line=header_line)


class ColumnPreview(Result):
    header: str
    sample: str | None = None
    field: str | None = None
    unit: str | None = None
    kept: str | None = None  # details or office_details, which it may be besides its field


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
    set_aside: dict[Aside, int]  # orders and other rows that are not to be planned, by reason
    rejected_count: int  # rows
    rejected: list[Rejected]
    rejected_file: str | None = None
    dates: list[str]
    unlocated: int  # deliveries that were kept without a location
    notes: list[Message]
    affected_plans: list[Change]
    preview: Preview | None = None  # of a dry run


def report_of(reading: Reading, batch: Batch, saved: Saved, dry_run: bool) -> Imported:
    desk, layout, drafts, table = batch.desk, reading.layout, reading.drafts, reading.table
    orders = [draft for draft in batch.sent if draft.order_id]
    dates, unlocated = sorted({draft.fields["date"] for draft in orders}), _unlocated(desk, orders)
    skipped = {reason: [draft for draft in drafts if draft.aside == reason] for reason in ASIDES}
    skipped = {reason: found for reason, found in skipped.items() if found}
    bad = sum(1 + len(draft.items) for draft in drafts if draft.rejected)
    rejected = fitting(desk, rejections(drafts, layout.columns), share=0.35)
    notes = [*_skips(skipped), *layout.notes, *batch.notes, *saved.notes]
    notes = [note for note in notes if Message.of(note).code != "no_location"]
    if len({each.line for each in rejected}) < sum(draft.rejected for draft in drafts):
        step = Next("get them all in a file", "import_table", {"save_rejected": "to-mend.csv"})
        notes.append(Message(f"Only the first of {bad:,} rejected rows are listed.", step, LEFT_OUT))
    if dates and layout.kind == "deliveries":
        notes += _next_steps(desk, unlocated)
    elif any(NOT_FOUND in draft.faults.values() for draft in drafts) and not current_map(desk.db):
        notes.append(Message("There is no map yet.", _LOAD_A_MAP, "unlocated"))
    shown = [column for column in layout.columns if column.field or column.filled]
    return Imported(
        summary=_summary(layout, saved, bad, sum(map(len, skipped.values())), dates, dry_run),
        dry_run=dry_run,
        source=Source.of(table.grid, table.header_line),
        mapping={each.header: use for each in shown if (use := each.use) and not each.derived},
        unused_columns=capped([column.header for column in shown if not column.use], MOST_NAMED),
        questions=list(batch.answers.open.values()),
        added=saved.added,
        updated=saved.updated,
        unchanged=saved.unchanged,
        set_aside={reason: len(found) for reason, found in skipped.items()},
        rejected_count=bad,
        rejected=rejected,
        dates=capped(dates, MOST_NAMED),
        unlocated=len(unlocated),
        notes=list(map(Message.of, notes)),
        affected_plans=saved.affected_plans,
        preview=_preview(desk, layout, batch.sent) if dry_run else None,
    )


def _unlocated(desk: Desk, drafts: list[Draft]) -> list[str]:
    ids = defaultdict(list)
    for draft in drafts:
        if not draft.point() or draft.fields.get("kind") == "shipment":
            ids[draft.fields["date"]].append(draft.order_id or "")
    rows = (row for date in ids for row in deliveries_on(desk.db, date, ids[date]))
    return [row.id for row in rows if not row.located and row.unfinished]


def _summary(
    layout: Layout, saved: Saved, rejected: int, skipped: int, dates: list[str], dry_run: bool
) -> str:
    counts = {"new": saved.added, "updated": saved.updated, "unchanged": saved.unchanged}
    total = counted(sum(counts.values()), _SINGULAR.get(layout.kind, "standing order"))
    text = f"{did('import', dry_run)} {total}"
    if dates:
        text += f" for {some(dates, 3)}"
    if saved.unchanged or (saved.updated and layout.kind != "results"):
        text += f" ({', '.join(f'{count:,} {word}' for word, count in counts.items() if count)})"
    left_out = {f"{counted(rejected, 'row')} rejected": rejected, f"{skipped:,} set aside": skipped}
    others = [words for words, count in left_out.items() if count]
    return text + (f", with {' and '.join(others)}" if others else "")


def _skips(skipped: dict[Aside, list[Draft]]) -> Iterator[str]:
    for reason, drafts in skipped.items():
        names = (each.fields.get("id") if reason != "remark" else None for each in drafts)
        lines = (name or f"line {each.row.line}" for name, each in zip(names, drafts, strict=True))
        yield f"Set aside {len(drafts):,} {ASIDES[reason]}: {some(lines, 5)}."


def _next_steps(desk: Desk, unlocated: list[str]) -> Iterator[Message]:
    if unlocated:
        searchable = current_map(desk.db) or desk.settings.geocoder_url
        step = Next("look for them", "locate_deliveries") if searchable else _LOAD_A_MAP
        yield Message(f"No location yet for {some(unlocated, 5)}.", step, "unlocated")
    if not all_vehicles(desk.db):
        yield Message("There are no vehicles yet. Add or import a depot and vehicles, then plan.")


def _preview(desk: Desk, layout: Layout, drafts: list[Draft]) -> Preview:
    described = (
        ColumnPreview(
            header=column.header,
            sample=_shown(next(filter(None, column.cells), "")) or None,
            field=column.use,
            unit=column.unit,
            kept=column.kept,
        )
        for column in layout.columns
        if not column.derived
    )
    rows = (
        RowPreview(
            line=draft.row.line,
            values={name: _shown(value) for name, value in draft.fields.items() if value is not None},
        )
        for draft in drafts
    )
    return Preview(
        fields=choices_for(layout.kind),
        columns=fitting(desk, described, share=0.2),
        rows=fitting(desk, rows, PREVIEW_ROWS, share=0.1),
    )


def _shown(value: object) -> str:
    if isinstance(value, list):
        return ", ".join(map(_shown, value))
    if isinstance(value, dict) and value.keys() != {"start", "end"}:
        return _shown("; ".join(f"{label}: {_shown(each)}" for label, each in value.items()))
    if isinstance(value, dict):
        return f"{value['start'] or ''}-{value['end'] or ''}"
    return clean_text(
        str(value).removesuffix(".0") if isinstance(value, float) else str(value)[:PREVIEW_CHARS]
    )
