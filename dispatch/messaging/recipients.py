"""The one mail address or mobile number in a typed text. Where there is doubt, there is none."""

import re
from functools import lru_cache

_ATOM = r"[A-Za-z0-9#$&'*+/=^_`{|}~-]+"  # without % and !, by which some servers pass a mail on
_ADDRESS = re.compile(rf"({_ATOM}(?:\.{_ATOM})*)@((?:[\w-]+\.)+[\w-]{{2,}})")
_WRAPPED = re.compile(r"[^<>@]*<([^<>]+)>|(?:mailto:)?(\S+?)[.,;]?(?: +\([^()]*\))?", re.IGNORECASE)
_LONGEST_ADDRESS = 254
# Where numbers vary in length, "0171 1234567/8" and "0171 1234567 2nd floor" would pass as somebody else's.
_STRAY_END = re.compile(r"(\D\d|/\s*\d\d)$")


class NoRecipientError(Exception):
    """Its text says why, as the end of a sentence about a person."""


def mail_address(text: str | None) -> str:
    if not (text := (text or "").strip()):
        raise NoRecipientError("has no mail address")
    if text.count("@") > 1:
        raise NoRecipientError(f"has more than one mail address in '{text}'")
    wrapped = _WRAPPED.fullmatch(text)
    found = wrapped and _ADDRESS.fullmatch(wrapped[1] or wrapped[2])
    try:
        address = f"{found[1]}@{found[2].lower().encode('idna').decode()}" if found else None
    except UnicodeError:
        address = None
    if not address or len(address) > _LONGEST_ADDRESS:
        raise NoRecipientError(f"has '{text}', which is not a mail address")
    return address


def mobile_number(text: str | None, country: str | None) -> str:
    """Return it as `+41791234567`. A number without a country code is read as one of `country`."""
    if not text:
        raise NoRecipientError("has no phone number")
    match _mobile_numbers(text, country):
        case [number]:
            return number
        case []:
            raise NoRecipientError(f"has no clear mobile number in '{text}'")
    raise NoRecipientError(f"has more than one mobile number in '{text}'")


def country_code(text: str) -> str:
    from phonenumbers import SUPPORTED_REGIONS

    if text.upper() not in SUPPORTED_REGIONS:
        raise ValueError("should be a country's two letters, such as CH, DE or GB")
    return text.upper()


def specimen_number(country: str) -> str:
    """Return a made-up mobile number of that country, with which a gateway's address can be checked."""
    from phonenumbers import PhoneNumberType, example_number_for_type

    number = example_number_for_type(country, PhoneNumberType.MOBILE)
    return f"+{number.country_code}{number.national_number}" if number else specimen_number("US")


@lru_cache(maxsize=2**14)
def _mobile_numbers(text: str, country: str | None) -> tuple[str, ...]:
    from phonenumbers import (
        PhoneNumberFormat,
        PhoneNumberMatcher,
        PhoneNumberType,
        format_number,
        number_type,
    )

    mobile = PhoneNumberType.MOBILE, PhoneNumberType.FIXED_LINE_OR_MOBILE  # some countries' look alike
    numbers = (
        format_number(found.number, PhoneNumberFormat.E164)
        for found in PhoneNumberMatcher(text, country)
        if number_type(found.number) in mobile
        and not found.number.extension
        and not _STRAY_END.search(found.raw_string)
    )
    return tuple(dict.fromkeys(numbers))
