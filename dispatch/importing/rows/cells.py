"""Reading each column's cells as its field's values."""

import re
import unicodedata
from collections.abc import Callable
from datetime import date, timedelta
from functools import cached_property, partial
from typing import Any, NamedTuple

from data.records.fields import Field, ValueType
from dispatch.core.arguments import clean_text
from dispatch.core.clock import to_clock
from dispatch.core.language import LANGUAGES
from dispatch.core.money import to_the_cent
from dispatch.importing.columns.column import Column, Layout
from dispatch.importing.columns.fields import GOODS, split_field, units_of
from dispatch.importing.columns.header import plain_words
from dispatch.importing.columns.rules import DECLARATIONS
from dispatch.importing.files.grid import UNCALCULATED
from dispatch.importing.rows.states import STATE_FIELDS, UnknownWordError, read_state
from dispatch.importing.values import dates, numbers, states, times
from dispatch.importing.values.goods import read_goods
from dispatch.importing.values.slots import split_slot
from dispatch.importing.values.weekdays import WeekdayColumn
from dispatch.importing.vocabulary import words
from dispatch.places.coordinates import Point, read_degrees, read_point
from dispatch.places.folding import fold
from dispatch.records.standing import STANDING_DECLARATIONS

LONGEST_CELL = 4000
_COUNTS: tuple[ValueType, ...] = ("count", "positive")
_MEASURES: tuple[ValueType, ...] = ("weight", "number", "amounts", "load", "quantities")
_MOMENTS = re.compile(r"(window|shift|break)_(start|end)(_\d)?|(ready_|arrived_)?at")
_SPANS = re.compile(r"windows(_\d)?|shift|break")
_YEAR_FIRST = re.compile(r"\d{4}-")
_AS_NUMBER = re.compile(r"""^(?:'(\d.*)|"(.*)"|(\d+)\.0)$""")
_SPREADSHEET_ERROR = re.compile(
    r"#(N/A|N/D|NV|REF!|VALUE!|WERT!|DIV/0!|NAME\?|NUM!|NULL!|¡VALOR!|¡REF!|¿NOMBRE\?)"
)


class Unreadable(NamedTuple):
    cause: str


class Moment(NamedTuple):
    clock: times.Clock
    day: date | None  # if the cell names one


class Spans(NamedTuple):
    spans: list[times.Span]
    day: date | None


WAITING = Unreadable("")  # for the answer to a question
NO_AMOUNT = ""  # a result's cell such as "n/a" or "-", which may mean none, or that nobody knows


class _SingleTimeError(ValueError):
    pass


class CellReader:
    def __init__(self, layout: Layout, separator: str | None, lines: list[int]) -> None:
        self._layout, self._answers = layout, layout.answers
        self._separator, self._lines, self._zone = separator, lines, layout.business.zone

    def values(self, column: Column) -> list[Any]:
        """A value, None or `Unreadable` for each cell. Each spelling is read once."""
        read = self._reader(column)
        known: dict[str, Any] = {"": None}
        still_open = self._layout.open_cells(column)
        for cell, line in zip(column.cells, self._lines, strict=True):
            if cell not in known:
                try:
                    known[cell] = read(cell)
                except ValueError as error:
                    if isinstance(error, _SingleTimeError | UnknownWordError) and cell not in still_open:
                        known[cell] = None
                        continue
                    asked = self._ask(error, line, column.header, cell[:40])
                    known[cell] = WAITING if asked else Unreadable(str(error))
        return [known[cell] for cell in column.cells]

    def _reader(self, column: Column) -> Callable[[str], Any]:
        name = split_field(column.field)[1]
        read = self._special_reader(column, name) or self._reader_by_type(column)
        if read is None:
            return _TEXT_READERS.get(name, clean_cell)
        if name in ("cash_received", "collected"):
            return lambda cell: NO_AMOUNT if states.is_nothing(cell) else read(_unguarded(cell))
        untimed = words("time", "any") if name == "date" or _MOMENTS.fullmatch(name) else frozenset()
        return lambda cell: (
            None if states.is_nothing(cell) or fold(cell) in untimed else read(_unguarded(cell))
        )

    def _special_reader(self, column: Column, name: str) -> Callable[[str], Any] | None:
        """Return the reader of a column that is no declared field, or is read together with others."""
        business = self._layout.business
        if name in STATE_FIELDS:
            return partial(read_state, self._layout, column)
        if _MOMENTS.fullmatch(name):
            return self._moment
        if _SPANS.fullmatch(name):
            return partial(
                self._spans, single="from" if column.field != name else self._answers.given.single_time
            )
        if name in GOODS:
            return partial(read_goods, decimal=self._decimal(column))
        if name == "location":
            parts = plain_words(column.header)
            ordinates = [word[:2] for word in parts if re.fullmatch(r"lat\w*|lon\w*|lng", word)]
            return _read_reversed if ordinates[1:] == ["la"] else read_point
        if name.endswith("_vehicle_id"):
            return business.vehicle
        if name == "depot_id":
            return lambda cell: business.depots.get(fold(cell)) or _id(cell)
        return {"date": self._date, "priority": _priority, "lat": read_degrees, "lon": read_degrees}.get(name)

    def _declared(self, column: Column) -> Field | None:
        kind = self._layout.kind
        declarations = STANDING_DECLARATIONS if kind == "standing_orders" else DECLARATIONS[kind]
        return declarations.get((column.field or "").partition(".")[0])

    def _type(self, column: Column) -> ValueType | None:
        field = self._declared(column)
        return "count" if column.field == "collect.units" else field.type if field else None

    def _reader_by_type(self, column: Column) -> Callable[[str], Any] | None:
        """Return the reader for the type that the column's field declares, or None if that is text."""
        field = self._declared(column)
        if field is None or field.type in ("id", "text"):
            return None
        if field.type == "weekdays":
            return WeekdayColumn(column.cells).read
        readers: dict[ValueType, Callable[[str], Any]] = {
            "choice": _language if field.name == "language" else partial(_choice, field.choices),
            "date": self._iso_date,
            "dates": self._iso_dates,
            **_READERS,
        }
        return readers.get(field.type) or self._number_reader(column)

    def _number_reader(self, column: Column) -> Callable[[str], Any]:
        value_type, decimal = self._type(column), self._decimal(column)
        units = units_of(column.field or "")
        size = units.get(column.unit or "", 1)
        if column.field == "height_m" and not column.unit and column.profile.centimetres:
            size = units["cm"]
        if value_type in _COUNTS:
            return partial(numbers.read_count, decimal=decimal)
        if value_type == "minutes" or column.field == "break_after_min":
            brief = column.field not in ("max_work_min", "break_after_min")
            return partial(numbers.read_minutes, decimal=decimal, default_size=size, brief=brief)
        if value_type == "cash":
            return lambda cell: to_the_cent(numbers.read_money(cell, decimal))
        if value_type == "money":
            return partial(numbers.read_money, decimal=decimal)
        own_unit = {field.unit: 1.0} if (field := self._declared(column)) and field.unit else {}
        return partial(
            numbers.read_quantity,
            decimal=decimal,
            units=units or own_unit or numbers.PIECES,
            default_size=size,
        )

    def _date(self, cell: str) -> date:
        near = self._layout.day
        text = split_slot(cell, self._zone).day or dates.split_moment(cell, self._zone)[0]
        try:
            return dates.read_date(text, None if _YEAR_FIRST.match(text) else self._date_order, near)
        except dates.AmbiguousDateError as error:
            if self._layout.given.date and near in error.readings.values():
                return near
            raise

    def _iso_date(self, cell: str) -> str:
        return self._date(cell).isoformat()

    def _iso_dates(self, cell: str) -> list[str]:
        found = []
        for period in dates.split_periods(cell):
            first, last = self._date(period[0]), self._date(period[-1])
            if not 0 <= (days := (last - first).days) <= 366:
                raise ValueError("has a period that ends before it starts, or lasts more than a year")
            found += [(first + timedelta(day)).isoformat() for day in range(days + 1)]
        return found

    def _moment(self, cell: str) -> Moment:
        day, clock = dates.split_moment(cell, self._zone)
        if clock is None:
            return Moment(times.read_clock(cell), None)
        read = times.read_clock(clock)
        return Moment(read._replace(half_known=True), None if day.startswith("1899") else self._date(day))

    def _spans(self, cell: str, single: str | None) -> Spans:
        slot = split_slot(cell, self._zone)
        day = self._date(slot.day) if slot.day else None
        if day and slot.last_day and (days := (self._date(slot.last_day) - day).days):
            if days != 1:
                raise ValueError("lasts several days; give the window of one day")
            return Spans(times.read_windows(f"{slot.times}+1"), day)
        try:
            minutes = times.read_clock(slot.times).minutes
        except ValueError:
            return Spans(times.read_windows(slot.times), day)
        if not single:
            raise _SingleTimeError
        span = None if single == "by" else minutes, None if single == "from" else minutes
        return Spans([] if single == "none" else [span], day)

    @cached_property
    def _date_order(self) -> dates.DateOrder | None:
        """As answered, else as the table's dates prove, else as a header such as "Date (dd/mm)" says."""
        if self._answers.given.date_order:
            return self._answers.given.date_order
        dated = [column for column in self._layout.columns if column.profile.written_dates]
        used = {split_slot(cell).day or cell for each in dated if each.field for cell in set(each.cells)}
        for cell in (cell for each in self._layout.of("skip_dates") for cell in each.cells):
            used.update(*dates.split_periods(cell))
        shown = dates.order_shown(used)
        shown = shown or dates.order_shown(value for each in dated for value in each.profile.values)
        headers = fold(" ".join(column.header for column in dated))
        patterns: dict[dates.DateOrder, str] = {
            "dmy": r"\b(dd?|tt|jj|gg)\W?mm?\b",
            "mdy": r"(?<![-/.ya])\bmm?\W?dd?\b",
        }
        shown = shown or {order for order, pattern in patterns.items() if re.search(pattern, headers)}
        return shown.pop() if len(shown) == 1 else None

    def _decimal(self, column: Column) -> numbers.Decimal | None:
        """As answered, else as the column proves, else the other numbers, else the separator."""
        if self._answers.given.decimal:
            return self._answers.given.decimal
        cells = set(column.cells)
        if not any(numbers.is_ambiguous(cell) for cell in cells):
            return None
        measures = [
            each
            for each in self._layout.columns
            if self._type(each) in _MEASURES
            or each.field == "collect.units"
            or each.field in ("lat", "lon", "service_min")
            or each.words.says("money", "total")
        ]
        shown = numbers.decimal_shown(cells) or numbers.decimal_shown(
            {c for each in measures for c in each.cells}
        )
        points_only = self._separator == "," and not any("," in cell for cell in cells)
        return shown or ("." if points_only and self._type(column) not in _COUNTS else None)

    def _ask(self, error: ValueError, line: int, header: str, cell: str) -> bool:
        if isinstance(error, dates.AmbiguousDateError):
            labels = {str(order): f"{day.day} {day:%B %Y}" for order, day in error.readings.items()}
            key, question = "date_order", "Which date is that?"
        elif isinstance(error, numbers.AmbiguousNumberError):
            whole, mark, rest = re.split(r"([.,])", error.digits)
            labels = {mark: f"{whole} and {int(rest)} thousandths", ",."[mark == ","]: f"{whole}{rest}"}
            key, question = "decimal", "Which is the decimal mark?"
        elif isinstance(error, _SingleTimeError):
            labels = {"by": "no later than that", "from": "no earlier than that", "at": "at that very minute"}
            labels["none"] = "at any time of that day"
            key, question = "single_time", "When is such a delivery due?"
        elif isinstance(error, UnknownWordError):
            key, question, labels = error.key, "What is to be done with such rows?", error.options
        else:
            return False
        where = f"Line {line}, column '{header}', has {cell}."
        self._answers.ask(key, f"{where} {question}", labels, f"{header}: {cell}")
        return True


def _unguarded(cell: str) -> str:
    """Without the marks by which programs keep a spreadsheet from reading text as a formula or a number."""
    if len(cell) > LONGEST_CELL:
        raise ValueError("is too long")
    if cell[0] not in "#'=":
        return cell
    if cell == UNCALCULATED:
        raise ValueError(
            "is a formula with no stored value; open the workbook in a spreadsheet program and save it"
        )
    if _SPREADSHEET_ERROR.fullmatch(cell):
        raise ValueError("is a spreadsheet's error, not a value")
    return re.sub(r"^'(?=[-=+@])|^=\"([^\"]*)\"$", r"\1", cell)


def clean_cell(cell: str) -> str | None:
    return clean_text(_unguarded(cell).replace("\xa0", " ")) or None


def _part(cell: str) -> str | None:
    """Of an address, or a number to call, without what a program did to it as a number."""
    return None if states.is_nothing(cell) else clean_cell(_AS_NUMBER.sub(r"\1\2\3", cell))


def _name(cell: str) -> str | None:
    """NA is a province, None a town and Null a surname."""
    word = cell.isalpha() and cell not in ("NULL", "null", "NaN", "nan")
    return None if states.is_nothing(cell) and not word else clean_cell(cell)


def read_postcode(cell: str) -> str | None:
    return _part(re.sub(r"^(\d\d?)[\s,.'’](\d{3})$", r"\1\2", cell))


def _address(cell: str) -> str | None:
    cell = re.sub(r"(?i)<br ?/?>", "\n", cell).strip()
    return _part(re.sub(r"(?<![\s,])[ ,\r]*\n\s*", ", ", cell) if "\n" in cell else cell)


def _id(cell: str) -> str | None:
    if re.fullmatch(r"\d[.,]\d+E\+\d+", cell):
        raise ValueError("has lost digits in a spreadsheet; format the column as text and enter it again")
    cell = unicodedata.normalize("NFKC", cell)
    return clean_cell(cell[:-2] if re.fullmatch(r"\d+\.0", cell) else cell)


def _priority(cell: str) -> int:
    if re.fullmatch(r"-?\d{1,9}([.,]0+)?", cell):
        return int(float(cell.replace(",", ".")))
    if not (found := states.role_among(cell, tuple(states.PRIORITIES))):
        raise ValueError("is not a priority; write a whole number, or low, medium, high or critical")
    return states.PRIORITIES[found]


def _choice(choices: tuple[str, ...], cell: str) -> str:
    if choice := states.choice_among(cell, choices):
        return choice
    raise ValueError(f"should be one of {', '.join(choices)}")


def _language(cell: str) -> str | None:
    """Read the first known language in a text such as de-CH or "Polish, German", or else keep the text."""
    from babel import Locale

    codes = {fold(Locale(said_in).languages[code]): code for said_in in LANGUAGES for code in LANGUAGES}
    codes |= {code: code for code in LANGUAGES}
    firsts = (re.split(r"[-_ (]", part.strip())[0] for part in re.split(r"[,;/|&+\n]", cell))
    return next((codes[fold(word)] for word in firsts if fold(word) in codes), clean_cell(cell))


def _names(cell: str) -> list[str]:
    return [name.strip() for name in re.split(r"[,;|\n]", cell) if name.strip()]


def _read_reversed(cell: str) -> Point:
    lon, lat = read_point(cell)
    return lat, lon


_TEXT_READERS: dict[str, Callable[[str], Any]] = {
    "id": _id,
    "address": _address,
    "postcode": read_postcode,
    **dict.fromkeys(("street_type", "house_number", "address2", "phone", "email"), _part),
    **dict.fromkeys(("city", "region", "customer", "notes", "account"), _name),
}
_READERS: dict[ValueType, Callable[[str], Any]] = {
    "flag": states.read_flag,
    "integer": str,  # saving checks it
    "latitude": read_degrees,
    "longitude": read_degrees,
    "time": lambda cell: to_clock(times.read_clock(cell).minutes * 60),
    "skills": _names,
    "ids": _names,
    "day_choices": str,  # saving reads it, like the next
    "shifts": str,
}
