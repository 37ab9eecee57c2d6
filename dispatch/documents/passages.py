"""A document as passages: stretches of its own text, short enough to quote and long enough to stand alone."""

import re
from collections.abc import Iterator
from typing import NamedTuple

LONGEST = 1600
_SHORTEST_BYTES = 240  # in bytes, because a Chinese character says about as much as three Latin letters
_SECTION_LENGTH = 160
_BLOCKS = re.compile(r"^(?P<marks>#{1,6})[ \t]+(?P<title>\S.*)|\S.*(?:\n(?!#{1,6}[ \t])[^\S\n]*\S.*)*", re.M)
_BOUNDARIES = r"[.!?]\s+|[。！？।؟]\s*", r"\n", r"\s"


class Span(NamedTuple):
    start: int
    end: int
    section: str  # the Markdown headings above it


def split(text: str) -> list[Span]:
    """A paragraph is a passage. A short one joins the next under its heading, and a long one is cut."""
    spans: list[Span] = []
    headings: dict[int, str] = {}
    section = ""
    takes_more = bare = False  # whether the last passage is still short, and whether it is only headings
    for block in _BLOCKS.finditer(text):
        if block["marks"]:
            level = len(block["marks"])
            headings = {above: title for above, title in headings.items() if above < level}
            headings[level] = block["title"].strip("# \t\r")[:_SECTION_LENGTH]
            section = " > ".join(headings.values())[-_SECTION_LENGTH:]
            takes_more = bare
        for start, end in _pieces(text, block.start(), block.start() + len(block[0].rstrip())):
            if takes_more and end - spans[-1].start <= LONGEST:
                start = spans.pop().start
            spans.append(Span(start, end, section))
            bare = bool(block["marks"])
            takes_more = bare or len(text[start:end].encode()) < _SHORTEST_BYTES
    return spans


def _pieces(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    """Parts of about equal length, cut after a sentence where there is one."""
    while end - start > LONGEST:
        parts = (end - start) // (LONGEST * 3 // 4) + 1
        cut = _boundary(text, start + (end - start) // parts)
        yield start, cut
        start = cut
    yield start, end


def _boundary(text: str, aim: int) -> int:
    reach = LONGEST // 4
    for boundary in _BOUNDARIES:
        if cuts := [found.end() for found in re.compile(boundary).finditer(text, aim - reach, aim + reach)]:
            return min(cuts, key=lambda cut: abs(cut - aim))
    return aim
