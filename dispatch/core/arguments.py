"""The types of tools' arguments, and the bases of their records."""

import datetime
import re
import unicodedata
from functools import lru_cache
from typing import Annotated, Any, ClassVar, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationInfo,
    WithJsonSchema,
    model_validator,
)
from pydantic.json_schema import SkipJsonSchema

from dispatch.core.clock import DAYS_FROM_TODAY, days_after, to_clock, to_seconds
from dispatch.core.money import to_the_cent, typed_money

FURTHER_DIMENSIONS = 4  # beside kg and units
MOST_KEYS = 500  # of a mapping such as `details`

_BREAKS = re.compile(r"\s*[\t\n\v\f\r\x85\u2028\u2029]\s*")
_ESCAPE_CODES = r"\x1b\[[0-?]*[ -/]*[@-~]"
_CONTROLS = re.compile(_ESCAPE_CODES + r"|[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufeff]")


class Input(BaseModel):
    """A record that a caller sends. An unknown field is an error."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False, defer_build=True)


class ListedRecord(Input):
    """A record to save, which may be a row of a listing that is passed back.

    The fields that only a listing has are taken out, and their names are kept in `ignored`.
    """

    ONLY_LISTED: ClassVar[frozenset[str]] = frozenset()

    ignored: SkipJsonSchema[tuple[str, ...]] = Field(default=(), exclude=True)

    @model_validator(mode="before")
    @classmethod
    def _without_what_is_only_listed(cls, given: Any) -> Any:
        if not isinstance(given, dict) or not (names := cls._only_listed_in(given)):
            return given
        fields = {name: value for name, value in given.items() if name not in names}
        return fields | {"ignored": sorted(name for name in names if given[name] is not None)}

    @classmethod
    def _only_listed_in(cls, given: dict[str, Any]) -> frozenset[str]:
        return cls.ONLY_LISTED.intersection(given)

    def without_what_repeats(self, listed: BaseModel) -> Self:
        """Return the record without the fields that say the same as its row in a listing.

        A listing fills in some values, such as the usual minutes at a door, and those are not to be stored.
        """
        news = {name for name in self.model_fields_set if getattr(self, name) != getattr(listed, name, None)}
        kept = news | (self.model_fields_set & {"id", "date"})
        return self.model_construct(kept, **{name: getattr(self, name) for name in kept})


def _offer_clear(schema: dict[str, Any]) -> None:
    names = {"type": "array", "items": {"type": "string"}, "description": "Fields to empty or reset"}
    schema["properties"]["clear"] = names


class Patch(ListedRecord):
    """A field left out keeps its value, and None clears it or brings back its default.

    Some hosts cannot send null, so naming a field in `clear` does the same.
    """

    model_config = ConfigDict(json_schema_extra=_offer_clear)

    @model_validator(mode="before")
    @classmethod
    def _cleared(cls, given: Any) -> Any:
        if not isinstance(given, dict) or "clear" not in given:
            return given
        fields = dict(given)
        names = listed(fields.pop("clear") or [])
        if not all(isinstance(name, str) for name in names):
            raise ValueError("clear should be a list of the names of fields")
        if both := [name for name in names if fields.get(name) is not None]:
            raise ValueError(f"{both[0][:60]} is both given and named in clear")
        return fields | dict.fromkeys(names)


class Result(BaseModel):
    """A record that a tool returns."""

    model_config = ConfigDict(defer_build=True)


def clean_text(text: str) -> str:
    """One line, without control characters or a terminal's escape codes."""
    if not text.isprintable():
        text = _CONTROLS.sub("", _BREAKS.sub(" ", text))
    return text.strip()


def listed(value: Any) -> Any:
    """One value in place of a list is a list of one."""
    return value if isinstance(value, list | tuple) else [value]


def _text(value: Any) -> Any:
    if isinstance(value, str):
        return clean_text(value)
    if type(value) in (int, float):
        return str(value).removesuffix(".0")
    return value


def _not_a_flag(value: Any) -> Any:
    if isinstance(value, bool):
        raise ValueError("should be a number")
    return value


def _typed_money(value: Any) -> Any:
    return typed_money(value) if isinstance(value, str) else _not_a_flag(value)


def _named_date(text: str, info: ValidationInfo) -> str:
    """The context, where there is one, is a function that gives today's date."""
    if info.context and (days := DAYS_FROM_TODAY.get(text.strip().lower())) is not None:
        return days_after(info.context(), days)
    return _date(text)


@lru_cache(maxsize=1024)
def _date(text: str) -> str:
    if not re.fullmatch(r"\d{4}-\d\d-\d\d", text := text.strip()):
        raise ValueError("should be a date such as 2026-08-30")
    try:
        date = datetime.date.fromisoformat(text)
    except ValueError:
        raise ValueError("is not a date in the calendar") from None
    if not 1970 <= date.year <= 2999:
        raise ValueError("should be in a year from 1970 to 2999")
    return text


@lru_cache(maxsize=4096)
def _time(text: str) -> str:
    return to_clock(to_seconds(text))


def _skills(names: list[str]) -> list[str]:
    return sorted({name.casefold() for name in names})


def _dimensions(amounts: dict[str, float]) -> dict[str, float]:
    """`M³` and `m3` are one dimension."""
    named = {unicodedata.normalize("NFKC", name).casefold(): value for name, value in amounts.items()}
    if len(named) < len(amounts):
        raise ValueError("should name each dimension once")
    return dict(sorted(named.items()))


def _further(amounts: dict[str, float]) -> dict[str, float]:
    if usual := amounts.keys() & {"kg", "units"}:
        raise ValueError(f"should not name {min(usual)}, which has a field of its own")
    if len(amounts) > FURTHER_DIMENSIONS:
        raise ValueError(f"should name at most {FURTHER_DIMENSIONS} dimensions")
    return amounts


# Constraints come before the validator that runs first, so that pydantic's core checks them.
_AS_TEXT, _AS_NUMBER = BeforeValidator(_text), BeforeValidator(_not_a_flag)

Id = Annotated[str, Field(min_length=1, max_length=100), _AS_TEXT]
Text = Annotated[str, Field(max_length=2000), _AS_TEXT]
Date = Annotated[str, AfterValidator(_named_date), WithJsonSchema({"type": "string", "format": "date"})]
Time = Annotated[str, AfterValidator(_time), WithJsonSchema({"type": "string", "format": "time"})]
Dates = Annotated[list[Date], Field(max_length=1000)]
Skills = Annotated[list[Id], Field(max_length=30), AfterValidator(_skills)]

Number = Annotated[float, _AS_NUMBER]
Integer = Annotated[int, Field(ge=-(10**9), le=10**9), _AS_NUMBER]
Count = Annotated[int, Field(ge=0, le=10**9), _AS_NUMBER]
Positive = Annotated[int, Field(ge=1, le=10**9), _AS_NUMBER]
Kilograms = Annotated[float, Field(ge=0, le=10**6), _AS_NUMBER]
Minutes = Annotated[float, Field(ge=0, le=2880), _AS_NUMBER]
Latitude = Annotated[float, Field(ge=-90, le=90), _AS_NUMBER]
Longitude = Annotated[float, Field(ge=-180, le=180), _AS_NUMBER]
Money = Annotated[float, Field(ge=0, le=10**7), _AS_NUMBER]
Cash = Annotated[float, Field(ge=0, le=10**9), AfterValidator(to_the_cent), BeforeValidator(_typed_money)]

_BY_NAME = WithJsonSchema({"type": "object", "additionalProperties": {"type": "number"}})
_ByDimension = dict[Annotated[Id, Field(max_length=30)], Kilograms]
Load = Annotated[
    _ByDimension, Field(max_length=FURTHER_DIMENSIONS + 2), AfterValidator(_dimensions), _BY_NAME
]
Amounts = Annotated[_ByDimension, AfterValidator(_dimensions), AfterValidator(_further), _BY_NAME]
Quantities = Annotated[dict[Id, Kilograms], Field(max_length=MOST_KEYS), _BY_NAME]
Details = Annotated[
    dict[Id, Text | None],  # a key whose text is empty or None is to be removed
    WithJsonSchema({"type": "object", "additionalProperties": {"type": "string"}}),
]
