"""The fonts of a PDF, and which characters none of them has."""

import json
from collections.abc import Iterable
from functools import cache

import typst

# The last comes with Typst, so Latin, Greek and Cyrillic print on a system without any font.
_PREFERRED = "Arial", "Liberation Sans", "Helvetica", "Noto Sans", "DejaVu Sans", "Libertinus Serif"
_CJK = "Noto Sans CJK SC", "Microsoft YaHei", "PingFang SC"
_PROBE = b"""#let (fonts, characters) = json(bytes(sys.inputs.data))
#set text(font: fonts)
#for character in characters { par(character) }"""


@cache
def installed() -> typst.Fonts:
    return typst.Fonts()


def families() -> list[str]:
    """Those tried first. For a character that they lack, Typst searches every installed font."""
    present = set(installed().families())
    return [family for family in (*_PREFERRED, *_CJK) if family in present]


def unprintable(characters: Iterable[str]) -> set[str]:
    """Typst draws a box for a missing glyph without a word, except in PDF/A, which forbids that."""
    return _refused(sorted({character for character in characters if not character.isascii()}), families())


def _refused(characters: list[str], fonts: list[str]) -> set[str]:
    try:
        if characters:
            inputs = {"data": json.dumps([fonts, characters])}
            typst.compile(
                _PROBE, font_paths=installed(), sys_inputs=inputs, pdf_standards="a-2b", timestamp=0
            )
    except typst.TypstError:
        if half := len(characters) // 2:
            return _refused(characters[:half], fonts) | _refused(characters[half:], fonts)
        return set(characters)
    return set()
