"""The language of a sheet, a page or a message: its words from a gettext catalogue, its dates and numbers.

    with speaking("de"):
        _("Load at {depot}", depot=name)

Outside such a block everything is English, which is what the console and the tools speak.
"""

import datetime
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from decimal import Decimal
from functools import cache
from gettext import GNUTranslations, NullTranslations
from importlib.resources import files
from io import BytesIO
from typing import get_args

from data.records.fleet import LanguageCode

LANGUAGES: tuple[LanguageCode, ...] = get_args(LanguageCode)

_spoken: ContextVar[LanguageCode] = ContextVar("language", default="en")


@contextmanager
def speaking(language: LanguageCode) -> Iterator[None]:
    token = _spoken.set(language)
    try:
        yield
    finally:
        _spoken.reset(token)


def spoken() -> LanguageCode:
    return _spoken.get()


def _(text: str, /, **values: object) -> str:
    """Translate the text, and put the values in its braces."""
    return catalogue().gettext(text).format(**values)


def ngettext(singular: str, plural: str, count: int, /, **values: object) -> str:
    """Translate the form that suits the count, which the text may name as `{count}`."""
    return catalogue().ngettext(singular, plural, count).format(count=local_number(count), **values)


def local_day(date: str) -> str:
    """Return an ISO date as `Thursday 7 January` or `Donnerstag, 7. Januar`."""
    from babel.dates import format_date

    return format_date(datetime.date.fromisoformat(date), catalogue().gettext("EEEE d MMMM"), locale=spoken())


def local_number(amount: float | Decimal, pattern: str = "#,##0.###") -> str:
    from babel.numbers import format_decimal

    return format_decimal(amount, pattern, locale=spoken())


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
    from babel.messages.mofile import write_mo
    from babel.messages.pofile import read_po

    compiled = BytesIO()
    with files("dispatch.core").joinpath("locales", f"{language}.po").open("rb") as source:
        write_mo(compiled, read_po(source))
    return GNUTranslations(BytesIO(compiled.getvalue()))
