"""The postcode in an address, and the postcodes of a zone, spelt so that they can be compared."""

import re

_COUNTRY = re.compile(r"^[A-Z]{1,3}-(?=\d{4})")
_WRITTEN = re.compile(r"[A-Z0-9]{2,10}|[A-Z0-9]{1,9}\*")
_RANGE = re.compile(r"\d{4} ?- ?\d{4}|\d{5} ?- ?\d{5}")
# Each has a district, which a zone may name alone, and perhaps a rest.
_IN_ADDRESS = re.compile(
    r"""(?<![\w/.])(?:
        (?P<british>[A-Z]{1,2}\d[A-Z\d]?)\ ?\d[A-Z]{2}
      | (?P<canadian>[A-Z]\d[A-Z])\ ?\d[A-Z]\d
      | (?P<polish>\d\d)-\d{3}(?=\ [^\W\d])
      | (?P<swedish>\d{3})\ \d\d(?=\ [^\W\d])
      | (?P<digits>\d{4,6})(?:-\d{3,4}|\ ?[A-Z]{2})?
    )(?![\w/])""",
    re.VERBOSE,
)
_NOT_A_POSTCODE = re.compile(r"(?:\b(?:BOX|POSTFACH|POSTBUS|SUITE|STE|APT|UNIT|ROOM|FLAT|NO|NR)\.?|#) ?$")


def zone_postcode(text: str) -> str:
    """As a zone keeps it: `SW1A1AA`, `9490`, or `94*` for all that begin so."""
    code = re.sub(r"[\s-]", "", _COUNTRY.sub("", text.strip().upper()))
    if not _WRITTEN.fullmatch(code) or code.isalpha():
        raise ValueError("should be a postcode, a district such as SW1A, or a beginning such as 94*")
    if _RANGE.fullmatch(text.strip()):
        raise ValueError("looks like a range; list each postcode, or give a beginning such as 94*")
    return code


def comparable(code: str) -> str:
    """A spreadsheet drops the zeros with which a postcode begins."""
    return code.lstrip("0") if code.isdigit() else code


def postcode_keys(address: str | None) -> set[str]:
    """Every way in which a zone can name the address's postcode."""
    text = (address or "").upper()
    found = [each for each in _IN_ADDRESS.finditer(text) if not _NOT_A_POSTCODE.search(text[: each.start()])]
    if not found or _is_house_number(text, last := found[-1]):
        return set()
    code, district = re.sub(r"[ -]", "", last[0]), last[last.lastgroup or 0]
    return {comparable(code), comparable(district), *(f"{code[:end]}*" for end in range(1, len(code) + 1))}


def _is_house_number(address: str, found: re.Match[str]) -> bool:
    """As in `9490 Main Street, Salem`, but not in `9490 Vaduz` or `9490 Vaduz, Städtle 5`."""
    rest = address[found.end() :]
    leads = not found.start() and found.lastgroup == "digits"
    return leads and not re.search(r"\d", rest) and ("," in rest or len(rest.split()) > 1)
