"""`routedesk import`."""

import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from cyclopts import Parameter

from console.commands.map_file import with_command
from console.commands.options import Flag, Repeated, typed_date
from dispatch.core.errors import DispatchError
from dispatch.office.hosts import quoted

if TYPE_CHECKING:
    from dispatch.core.desk import Desk
    from dispatch.core.messages import Message
    from dispatch.importing.questions import Doubt, Question
    from dispatch.importing.report import Imported

ROWS_SHOWN = 30
OFFERS_SHOWN = 10
# The answers that have an option of their own.
_FLAGS = ("date_order", "decimal", "single_time", "load", "sheet", "encoding")
_KEPT = {"details": "Kept for the driver (details)", "office_details": "Kept for the office (office_details)"}
_SEPARATORS = {",": "commas", ";": "semicolons", "\t": "tabs", "|": "bars"}


def import_file(
    file: Path,
    /,
    *,
    kind: Literal["deliveries", "vehicles", "depots", "results", "standing_orders", "zones"] = "deliveries",
    date: str | None = None,
    column: Annotated[Repeated, Parameter(name=["--column", "--map"])] = None,
    answer: Repeated = None,
    rejected: Path | None = None,
    dry_run: Flag = False,
    json: Flag = False,
    date_order: Literal["dmy", "mdy"] | None = None,
    decimal: Literal[".", ","] | None = None,
    single_time: Literal["at", "by", "from", "none"] | None = None,
    load: Literal["kg", "units", "m3"] | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
) -> int:
    """Import a table. Good rows go in, bad ones are listed, and importing again updates.

    Parameters
    ----------
    file
        CSV, TSV, xlsx, ods or JSON. Zones may also be GeoJSON.
    kind
        What its rows are.
    date
        YYYY-MM-DD, today, tomorrow or a weekday, for rows that give none.
    column
        HEADER=FIELD corrects a column. HEADER=details shows it to the driver, HEADER=office_details does
        not, and HEADER= leaves it unused. Remembered for this header row.
    answer
        KEY=VALUE answers a question, which shows its key.
    rejected
        Save the rejected rows to this CSV file, to mend and import.
    dry_run
        Only show what would happen.
    json
        Print the result as JSON. That of a dry run has the questions.
    date_order
        Whether 3/9/2027 has the day or the month first.
    decimal
        The decimal mark, where 1,250 could be read either way.
    single_time
        What one time means in a column of windows.
    load
        What a load or capacity without a unit counts.
    sheet
        The workbook's sheet.
    encoding
        Such as utf-8 or windows-1252, if accents come out wrong.
    """
    from dispatch.core.desk import Desk
    from dispatch.importing.questions import OpenQuestionsError
    from dispatch.importing.tool import import_table

    mapping: dict[str, str | None] = {
        **_pairs(column, "--column takes HEADER=FIELD, such as 'Gewicht=weight_kg'.")
    }
    given = zip(_FLAGS, (date_order, decimal, single_time, load, sheet, encoding), strict=True)
    answers = {key: value for key, value in given if value}
    answers |= _pairs(answer, "--answer takes KEY=VALUE, such as 'repeated=new'.")
    target = str(rejected.absolute()) if rejected else None
    with Desk.open(result_chars=None) as desk:
        date = date and typed_date(date, desk)
        try:
            result = import_table(desk, kind, None, str(file), date, mapping, answers, target, dry_run)
        except OpenQuestionsError as error:
            raise DispatchError(
                "\n".join(["Nothing was imported yet.", *map(_as_options, error.questions)])
            ) from None
        if json:
            print(result.model_dump_json(indent=2, exclude_none=True))
        else:
            _report(result)
        if result.unlocated and not dry_run:
            with redirect_stdout(sys.stderr if json else sys.stdout):
                _locate(desk, result.dates)
    return int(bool(result.rejected_count) and not result.added + result.updated + result.unchanged)


def _pairs(given: list[str] | None, usage: str) -> dict[str, str]:
    if any("=" not in each for each in given or ()):
        raise DispatchError(usage)
    return {key: value for key, _, value in (each.rpartition("=") for each in given or ())}


def _as_options(question: "Question") -> str:
    doubts = (_with_options(doubt, proposed=True) for doubt in question.doubts or ())
    return "\n".join([_with_options(question), *doubts])


def _with_options(doubt: "Doubt", proposed: bool = False) -> str:
    def answering(value: str) -> str:
        if doubt.key in _FLAGS:
            return quoted(f"--{doubt.key.replace('_', '-')}", value)
        return quoted("--answer", f"{doubt.key}={value}")

    choices = [f"  {answering(option.value)}  ({option.label})" for option in doubt.options[proposed:]]
    return "\n".join([doubt.proposal if proposed else doubt.question, *(choices or ["  --date YYYY-MM-DD"])])


def _worded(note: "Message") -> str:
    if note.code == "unlocated" and note.next:  # with a map, the command goes on to look for them
        return note.fact + " `routedesk map` loads a map to find them on." * (note.next.tool == "build_map")
    if note.code == "has_weekdays":
        return f"{note.fact}\n  --kind standing_orders"
    return with_command(note)


def _report(result: "Imported") -> None:
    source = result.source
    how = [source.encoding, _SEPARATORS.get(source.separator or ""), source.sheet and f"sheet {source.sheet}"]
    print(f"{result.summary}.")
    print(f"Read as {', '.join(filter(None, how))}:" if any(how) else "Columns:")
    read = {header: field for header, field in result.mapping.items() if field not in _KEPT}
    width = max(map(len, read), default=0)
    for header, field in read.items():
        print(f"  {header:{width}}  -> {field}")
    others = {
        title: [h for h, field in result.mapping.items() if field == kept] for kept, title in _KEPT.items()
    }
    for title, headers in (others | {"Unused columns": result.unused_columns}).items():
        if headers:
            print(f"{title}: {', '.join(headers)}")
    for each in result.rejected[:ROWS_SHOWN]:
        where = f"Line {each.line}" + (f", column '{each.column}'" if each.column else "")
        print(f"{where}, value '{each.value}': {each.cause}")
    if result.rejected[ROWS_SHOWN:]:
        print(f"... and {len(result.rejected) - ROWS_SHOWN:,} more.")
    if result.rejected_file:
        print(f"The rejected rows are in {result.rejected_file}.")
    elif result.rejected:
        print("Mend the file and import it again, or save only these rows with --rejected FILE.csv.")
    for line in (
        *map(_worded, result.notes),
        *(plan.summary for plan in result.affected_plans),
        *map(_as_options, result.questions),
    ):
        print(line)


def _locate(desk: "Desk", dates: list[str]) -> None:
    from console.commands.progress import progress_line
    from dispatch.editing.locating import locate_deliveries
    from dispatch.editing.maps import get_map

    if not get_map(desk).name and not desk.settings.geocoder_url:
        return
    for date in filter(lambda text: text[0].isdigit(), dates):
        with progress_line(desk):
            result = locate_deliveries(desk, date)
        for line in [f"{result.summary}."] * bool(result.located) + result.notes:
            print(with_command(line))
        for each in result.unlocated[:OFFERS_SHOWN]:
            offers = [
                f"{offer.label} at {offer.lat}, {offer.lon} ({offer.doubt})" for offer in each.candidates[:2]
            ]
            print(
                f"  {each.delivery_id}, {each.address or 'no address'}: "
                + (f"perhaps {' or '.join(offers)}" if offers else "not found")
            )
