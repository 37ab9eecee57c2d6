"""The language of a sheet, a page or a message: its words from a gettext catalogue, its dates and numbers.

    with speaking("de"):
        _("Load at {depot}", depot=name)

Outside such a block everything is English, which is what the console and the tools speak. English needs no
catalogue, so Babel is loaded only for another language.
"""

import datetime
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from decimal import Decimal
from functools import cache
from gettext import GNUTranslations, NullTranslations
from io import BytesIO
from string import Formatter
from typing import get_args

from data.records.fleet import LanguageCode as LanguageCode  # the pages may not import `data`

LANGUAGES: tuple[LanguageCode, ...] = get_args(LanguageCode)

_RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")
_ISOLATE, _END_ISOLATE = "\u2068", "\u2069"

_spoken: ContextVar[LanguageCode | None] = ContextVar("language", default=None)


@contextmanager
def speaking(language: LanguageCode | None) -> Iterator[None]:
    """With None, the words are those of the desk again: English, and with no marks of direction."""
    token = _spoken.set(language)
    try:
        yield
    finally:
        _spoken.reset(token)


def spoken() -> LanguageCode:
    return _spoken.get() or "en"


def _(text: str, /, **values: object) -> str:
    """Translate the text, and put the values in its braces."""
    return _filled(catalogue().gettext(text), values)


def pgettext(context: str, text: str, /, **values: object) -> str:
    """Translate a word that has several meanings in English. The context says which is meant."""
    return _filled(catalogue().pgettext(context, text), values)


def ngettext(singular: str, plural: str, count: float, /, **values: object) -> str:
    """Translate the form that suits the count, which the text may name as `{count}`."""
    text = catalogue().ngettext(singular, plural, int(count) if count == int(count) else 2)
    return _filled(text, {"count": local_number(count), **values})


def translatable(text: str) -> str:
    """Put a text in the catalogues, for a table whose entries are given to `_` later."""
    return text


def translatable_forms(singular: str, plural: str) -> tuple[str, str]:
    """Put two forms in the catalogues, for a table whose entries are given to `ngettext` later."""
    return singular, plural


def _filled(text: str, values: Mapping[str, object]) -> str:
    if not values:
        return text
    return text.format_map({name: isolated(v) if isinstance(v, str) else v for name, v in values.items()})


def isolated(text: str) -> str:
    """Give Arabic or Hebrew text its own direction, so that a house number stays at the right end."""
    if text.isascii() or not _spoken.get() or not _RIGHT_TO_LEFT.search(text):
        return text
    return f"{_ISOLATE}{text}{_END_ISOLATE}"


def without_isolates(text: str) -> str:
    """Take out the invisible marks of `isolated`, for text that a program reads."""
    return text.replace(_ISOLATE, "").replace(_END_ISOLATE, "")


def local_day(date: str) -> str:
    """Return an ISO date as `Thursday 7 January` or `Donnerstag, 7. Januar`."""
    day = datetime.date.fromisoformat(date)
    return f"{day:%A} {day.day} {day:%B}" if spoken() == "en" else _babel_date(day, _("EEEE d MMMM"))


def local_date(day: datetime.date) -> str:
    """Return a date with its year, as `Thursday 2027-01-07` or `Donnerstag, 7. Januar 2027`."""
    return f"{day:%A} {day}" if spoken() == "en" else _babel_date(day, "full")


def _babel_date(day: datetime.date, pattern: str) -> str:
    from babel.dates import format_date

    return format_date(day, pattern, locale=spoken())


def local_number(amount: float | Decimal, pattern: str = "#,##0.###") -> str:
    """In the pattern, a comma groups thousands. After the point, `0` is a digit and `#` an optional one."""
    whole, _point, decimals = pattern.partition(".")
    text = f"{amount:{',' if ',' in whole else ''}.{len(decimals)}f}"
    if optional := decimals.count("#"):
        text = (text[:-optional] + text[-optional:].rstrip("0")).removesuffix(".")
    return text if spoken() == "en" else text.translate(_separators(spoken()))


@cache
def _separators(language: LanguageCode) -> dict[int, str]:
    from babel.numbers import get_decimal_symbol, get_group_symbol

    return {ord("."): get_decimal_symbol(language), ord(","): get_group_symbol(language)}


def local_money(amount: float | Decimal, currency: str | None = None) -> str:
    """Return an amount with two decimals, such as `1,094.20 CHF` or `1.094,20 EUR`."""
    return f"{local_number(amount, '#,##0.00')} {currency or ''}".rstrip()


def catalogue() -> NullTranslations:
    return _catalogue_of(spoken())


@cache
def _catalogue_of(language: LanguageCode) -> NullTranslations:
    """Compile the catalogue as it is first needed, so that no compiled copy can be out of date."""
    if language == "en":
        return NullTranslations()
    from importlib.resources import files

    return compiled(files("dispatch.core").joinpath("locales", f"{language}.po").read_bytes())


def compiled(source: bytes) -> GNUTranslations:
    """Compile a catalogue. Where a translation's braces were mistyped, the text stays English."""
    from babel.messages.mofile import write_mo
    from babel.messages.pofile import read_po

    messages, file = read_po(BytesIO(source)), BytesIO()
    for message in list(messages):
        if message.id and placeholders(message.string or "") != placeholders(message.id):
            messages.delete(message.id, message.context)
    write_mo(file, messages)
    return GNUTranslations(BytesIO(file.getvalue()))


def placeholders(forms: str | Sequence[str]) -> set[object] | None:
    """Return what stands in braces in a text or in its plural forms, or None if the braces do not match."""
    try:
        parts = Formatter().parse(forms if isinstance(forms, str) else " ".join(forms))
        return {part[1:] for part in parts if part[1] is not None}
    except ValueError:
        return None
