"""Reading each column's cells as its field's values."""

import re
import unicodedata
from collections.abc import Callable
from datetime import date
from functools import cached_property, partial
from typing import Any, NamedTuple

from dispatch.fields import clean_text
from dispatch.importing.columns.header import units_of
from dispatch.importing.columns.layout import Column
from dispatch.importing.questions import Answers, Option
from dispatch.importing.values import dates, numbers, times
from dispatch.importing.vocabulary import NO, NOTHING, PRIORITIES, STATUSES, YES
from dispatch.places.coordinates import read_degrees, read_point
from dispatch.places.folding import fold

LONGEST_CELL = 4000
COUNTS = {"units", "capacity_units", "max_trips"}
TIMES = {"window_start", "window_end", "ready_at", "shift_start", "shift_end", "break_start", "break_end"}
_SPREADSHEET_ERROR = re.compile(r"#(N/A|N/D|REF!|VALUE!|DIV/0!|NAME\?|NUM!|NULL!|¡VALOR!|¡REF!|¿NOMBRE\?)")


class Unreadable(NamedTuple):
    cause: str


class Moment(NamedTuple):
    clock: times.Clock
    day: date | None  # if the cell names one


WAITING = Unreadable("")  # for the answer to a question


class CellReader:
    def __init__(self, columns: list[Column], separator: str | None, answers: Answers) -> None:
        self._columns = [column for column in columns if column.field]
        self._separator = separator
        self._answers = answers

    def values(self, column: Column, lines: list[int]) -> list[Any]:
        """A value, None or `Unreadable` for each cell. Each spelling is read once."""
        read = self._reader(column)
        known: dict[str, Any] = {"": None}
        for cell, line in zip(column.cells, lines, strict=True):
            if cell not in known:
                try:
                    known[cell] = read(cell)
                except ValueError as error:
                    asked = self._ask(error, f"Line {line}, column '{column.header}', has {cell[:40]}.")
                    known[cell] = WAITING if asked else Unreadable(str(error))
        return [known[cell] for cell in column.cells]

    def _reader(self, column: Column) -> Callable[[str], Any]:
        field = column.field or ""
        size = units_of(field).get(column.unit or "", 1)
        read: Callable[[str], Any]
        if field.endswith("_kg"):
            read = partial(
                numbers.read_quantity,
                decimal=self._decimal(column),
                units=numbers.KILOGRAMS,
                default_size=size,
            )
        elif field.endswith("_min"):
            brief = field != "max_work_min"
            read = partial(
                numbers.read_minutes, decimal=self._decimal(column), default_size=size, brief=brief
            )
        elif field in COUNTS:
            read = partial(numbers.read_count, decimal=self._decimal(column))
        elif field in TIMES:
            read = self._moment
        elif field == "date":
            read = self._date
        elif field in ("windows", "shift"):
            read = self._windows
        elif field in _READERS:
            read = _READERS[field]
        else:
            return {"id": _id, "address": _address}.get(field, _text)
        return lambda cell: None if cell.lower() in NOTHING else read(_unguarded(cell))

    def _date(self, cell: str) -> date:
        try:
            return dates.read_date(cell, self._date_order)
        except dates.AmbiguousDateError as error:
            for reading in error.readings.values():
                if reading.isoformat() == self._answers.given.date:
                    return reading
            raise

    def _moment(self, cell: str) -> Moment:
        day, clock = dates.split_moment(cell)
        if clock is None:
            return Moment(times.read_clock(cell), None)
        read = times.read_clock(clock)
        return Moment(read._replace(half_known=True), None if day.startswith("1899") else self._date(day))

    def _windows(self, cell: str) -> list[times.Span]:
        try:
            minutes = times.read_clock(cell).minutes
        except ValueError:
            return times.read_windows(cell)
        if not (meant := self._answers.given.single_time):
            raise _SingleTimeError
        return [(None if meant == "by" else minutes, None if meant == "from" else minutes)]

    @cached_property
    def _date_order(self) -> dates.DateOrder | None:
        """As answered, else as the dates themselves prove, else as a header such as "Date (dd/mm)" says."""
        dated = [column for column in self._columns if column.field == "date" or column.field in TIMES]
        shown = dates.order_shown({cell for column in dated for cell in column.cells})
        headers = fold(" ".join(column.header for column in dated))
        patterns: dict[dates.DateOrder, str] = {"dmy": r"\bdd?\W?mm?", "mdy": r"(?<![-/.ya])\bmm?\W?dd?"}
        shown = shown or {order for order, pattern in patterns.items() if re.search(pattern, headers)}
        return self._answers.given.date_order or (shown.pop() if len(shown) == 1 else None)

    def _decimal(self, column: Column) -> numbers.Decimal | None:
        """As answered, else as the column proves, else the other numbers, else the separator."""
        if self._answers.given.decimal:
            return self._answers.given.decimal
        cells = set(column.cells)
        if not any(numbers.is_ambiguous(cell) for cell in cells):
            return None
        measures = [
            each for each in self._columns if units_of(each.field or "") or each.field in ("lat", "lon")
        ]
        shown = numbers.decimal_shown(cells) or numbers.decimal_shown(
            {c for each in measures for c in each.cells}
        )
        points_only = self._separator == "," and not any("," in cell for cell in cells)
        return shown or ("." if points_only and column.field not in COUNTS else None)

    def _ask(self, error: ValueError, where: str) -> bool:
        if isinstance(error, dates.AmbiguousDateError):
            labels = {str(order): f"{day.day} {day:%B %Y}" for order, day in error.readings.items()}
            key, question = "date_order", "Which date is that?"
        elif isinstance(error, numbers.AmbiguousNumberError):
            whole, mark, rest = re.split(r"([.,])", error.digits)
            labels = {mark: f"{whole} and {int(rest)} thousandths", ",."[mark == ","]: f"{whole}{rest}"}
            key, question = "decimal", "Which is the decimal mark?"
        elif isinstance(error, _SingleTimeError):
            labels = {"by": "no later than that", "from": "no earlier than that", "at": "at that very minute"}
            key, question = "single_time", "When is such a delivery due?"
        else:
            return False
        options = [Option(value=value, label=label) for value, label in labels.items()]
        self._answers.ask(key, f"{where} {question}", options)
        return True


class _SingleTimeError(ValueError):
    pass


def _unguarded(cell: str) -> str:
    """Without the marks by which programs keep a spreadsheet from reading text as a formula or a number."""
    if len(cell) > LONGEST_CELL:
        raise ValueError("is too long")
    if cell[0] not in "#'=":
        return cell
    if _SPREADSHEET_ERROR.fullmatch(cell):
        raise ValueError("is a spreadsheet's error, not a value")
    return re.sub(r"^'(?=[-=+@])|^=\"([^\"]*)\"$", r"\1", cell)


def _text(cell: str) -> str | None:
    return clean_text(_unguarded(cell).replace("\xa0", " ")) or None


def _address(cell: str) -> str | None:
    return _text(re.sub(r"(?<![\s,])[ ,\r]*\n\s*", ", ", cell))


def _id(cell: str) -> str | None:
    if re.fullmatch(r"\d[.,]\d+E\+\d+", cell):
        raise ValueError("has lost digits in a spreadsheet; format the column as text and enter it again")
    cell = unicodedata.normalize("NFKC", cell)
    return _text(cell[:-2] if re.fullmatch(r"\d+\.0", cell) else cell)


def _flag(cell: str) -> bool:
    if fold(cell) not in YES | NO:
        raise ValueError("is neither yes nor no")
    return fold(cell) in YES


def _priority(cell: str) -> int:
    if re.fullmatch(r"-\d{1,9}", cell):
        return int(cell)
    try:
        return PRIORITIES[fold(cell)] if fold(cell) in PRIORITIES else numbers.read_count(cell, ".")
    except ValueError:
        raise ValueError(
            "is not a priority; write a whole number, or low, medium, high or critical"
        ) from None


_READERS: dict[str, Callable[[str], Any]] = {
    "lat": read_degrees,
    "lon": read_degrees,
    "location": read_point,
    "priority": _priority,
    "active": _flag,
    "returns_to_depot": _flag,
    "skills": lambda cell: [skill.strip() for skill in re.split(r"[,;|\n]", cell) if skill.strip()],
    "status": lambda cell: STATUSES.get(fold(cell)),
}
