"""Addresses as words, spelt so that case, accents, punctuation and abbreviations make no difference."""

import re
from functools import lru_cache

from dispatch.places.folding import fold

BREAK = ","

# Each line is one word, and begins with the spelling that stands for all.
_SAME_WORDS = """
st street saint sankt
strasse str
avenue ave av avenida avda
road rd
boulevard blvd bulevar blv bd
drive dr doctor doktor
lane ln
court ct
platz plaza place pl plz pza
square sq
terrace ter
highway hwy
parkway pkwy
crescent cres
calle cl cll
carrera cra kr
carretera ctra carr
calzada calz
camino cno
paseo pso
diagonal diag dg
santa sta
santo sto
general gral
zona zone
"""
_WORDS = {word: line.split()[0] for line in _SAME_WORDS.strip().splitlines() for word in line.split()}
_SILENT = {"de", "del", "la", "el", "los", "las", "the"}
_LEGAL_FORMS = {"ag", "gmbh", "kg", "anstalt", "ltd", "llc", "inc", "sa", "sl", "sarl", "srl", "bv", "oy"}
_ENDINGS = {"str": "strasse", "pl": "platz"}
_COMPASS = {"n": "north", "s": "south", "e": "east", "w": "west"} | {
    a[0] + b[0]: a + b for a in ("north", "south") for b in ("east", "west")
}

_ORDINAL = re.compile(
    r"(?<=\d)(?:st|nd|rd|th)\b|(?<=\d)\.? ?(?:a|o|ra|era|da|ta|ma|va|na)\b\.?(?= (?:av\w*|calle|cl)\b)"
)
_NUMBER_SIGN = re.compile(r"\b(?:no|nr|nro|num|numero|number)\b\.? ?(?=\d)|\bn[°.] ?(?=\d+(?:,|$))")
# A house number keeps its letter and its other half: 12a, 12 a, 12-34, 3/1. In "12 E Street" it has none.
_TOKEN = re.compile(
    r"(?:\d+[a-z]\b|\d+ [a-z](?=,|$)|(?<=[a-z.] )\d+ [a-z]\b|\d+)(?: ?[-/] ?(?:\d{1,3}[a-z]?|[a-z])\b)?"
    r"|[^\W\d_]+|,"
)


def address_words(address: str) -> list[str]:
    """Words, numbers, and a `BREAK` for each comma or new line."""
    text = fold(re.sub(r"[\n;()]| - (?=\D)", ",", address[:300])).replace("'", "")
    text = _NUMBER_SIGN.sub("", _ORDINAL.sub("", re.sub(r"\bc/", "calle ", text)))
    return [_spelt(token) for token in _TOKEN.findall(text) if token not in _SILENT]


def name_key(words: list[str]) -> str:
    """A street or town, however it is split into words."""
    return "".join(word for word in words if word != BREAK)


def text_key(text: str) -> str:
    return name_key(address_words(text))


def firm_key(words: list[str]) -> str:
    """A firm's name, with or without its legal form."""
    return name_key([word for word in words if word not in _LEGAL_FORMS])


def same_postcode(one: str, other: str) -> bool:
    """Of two keys, of which one may be only the district: 2202 for 2202ET, or 01970 for 01970-3714."""
    one, other = one.replace("-", ""), other.replace("-", "")
    return one.startswith(other) or other.startswith(one)


@lru_cache(maxsize=20_000)
def address_key(address: str) -> str:
    """Only numbers are set apart, since "1 23" is not "12 3"."""
    return name_key([f" {word} " if word[0].isdigit() else word for word in address_words(address)]).strip()


@lru_cache(maxsize=50_000)
def _spelt(token: str) -> str:
    if token[0].isdigit():
        return token.replace(" ", "")
    token = _WORDS.get(token) or _COMPASS.get(token) or token
    for short, long in _ENDINGS.items():
        if token.endswith(short):
            token = token.removesuffix(short) + long
    return re.sub(r"([aou])e", r"\1", token)  # ä is also written ae
