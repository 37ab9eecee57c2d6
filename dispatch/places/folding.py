"""Text reduced to what two people would write alike."""

import re
import unicodedata

_ACCENTS = re.compile("[\u0300-\u036f]")
_LETTERS = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe"})
_DASHES = str.maketrans(dict.fromkeys("‐‑‒–—−", "-") | {"’": "'"})


def fold(text: str) -> str:
    """Lower case, no accents, plain digits and dashes, single spaces."""
    if not text.isascii():
        text = _ACCENTS.sub("", unicodedata.normalize("NFKD", text).casefold())
    if not text.isascii():
        text = text.translate(_LETTERS).translate(_DASHES)
    return " ".join(text.lower().split())
