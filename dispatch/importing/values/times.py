"""Times of day and windows as people write them, read as minutes from midnight."""

import re
from functools import partial
from typing import NamedTuple

from dispatch.importing.vocabulary import any_of, words
from dispatch.places.folding import fold

DAY = 24 * 60
NOON = 12 * 60
DAWN = 6 * 60  # a bare hour before it may well mean the afternoon
LONGEST_NIGHT = 14 * 60  # a longer span across midnight is more likely two times in the wrong order
LAST_BARE_AFTERNOON_HOUR = 7  # "9-5" ends at 17:00, but "11-9" is a mistake

Span = tuple[int | None, int | None]

_word = partial(any_of, "time")
_WORDS = dict.fromkeys(words("time", "noon"), "12pm") | dict.fromkeys(words("time", "midnight"), "12am")
_PARTS_OF_DAY: dict[str, Span] = {
    word: span
    for part, span in {"morning": (None, NOON), "afternoon": (NOON, None), "evening": (17 * 60, None)}.items()
    for word in words("time", part)
}
_CLOCK = re.compile(
    r"(?:(?P<hour>\d{1,2})(?:(?:[:.,]| ?[hu] ?)(?P<minute>\d\d)(?::\d\d(?:\.\d+)?)?)?|(?P<packed>\d{3,4}))"
    rf" ?(?:(?P<half>[ap])\.? ?(?:m\.?)?|{_word('oclock')}\.?)? ?(?P<next>\+ ?1|\(\+1\))?"
)
_FRACTION = re.compile(r"0[.,](?:\d{3,}|5|25|75)")  # how a spreadsheet stores a time
_ARTICLE = re.compile(rf"\b{_word('article')} (?=\d|medi)")
_NAMED = re.compile(rf"(?:{'|'.join(_PARTS_OF_DAY)}|{_word('any')}):? ?\(?(\d[^()]*)\)?")  # Morning (8-12)
_UNTIL = re.compile(rf"(?:{_word('before')}|<=?|-) ?(.+)")
_FROM = re.compile(rf"(?:{_word('after')}|>=?) ?(.+)|(.+?) ?-")
_BETWEEN = re.compile(rf"{_word('between')} (.+?) {_word('and')} ")
_RANGE = re.compile(
    rf"(?:{_word('from')} )?(.*?(?:\d.*?|{_word('noon')}|{_word('midnight')}))"
    rf"(?: ?[-~] ?| {_word('to')} )(.+)"
)
_SEPARATOR = re.compile(rf",? {_word('and')} | ?[;|/&\n] ?|,(?!\d\d(?: ?- ?\d+,\d\d|$| a )) ?")


class Clock(NamedTuple):
    minutes: int
    half_known: bool  # it has am or pm, a leading zero, or an hour past 12
    bare: bool = False  # only an hour
    says_pm: bool = False

    @property
    def either_half(self) -> bool:
        return self.bare and not self.half_known


def read_clock(cell: str) -> Clock:
    text = fold(cell)
    text = _WORDS.get(text, text)
    if _FRACTION.fullmatch(text):
        return Clock(round(float(text.replace(",", ".")) * DAY), True)
    match = _CLOCK.fullmatch(re.sub(r"^(\d\d?[.,][03])$", r"\g<1>0", text))  # 8.30 in a number cell
    if not match:
        raise ValueError("is not a time; write it like 14:30 or 2:30 pm")
    digits, minute = (
        match["hour"] or match["packed"][:-2],
        int(match["minute"] or (match["packed"] or "0")[-2:]),
    )
    hour = int(digits)
    if minute > 59 or hour * 60 + minute > DAY or (match["half"] == "a" and hour > 12):
        raise ValueError("is not a time of day")
    if match["half"]:
        hour = hour % 12 + (12 if match["half"] == "p" else 0)
    half_known = bool(match["half"] or match["next"]) or digits[0] == "0" or hour > 12
    minutes = hour * 60 + minute + (DAY if match["next"] else 0)
    return Clock(minutes, half_known, text == digits, match["half"] == "p")


def span(opens: Clock | None, closes: Clock | None) -> Span:
    """Two times as a window or a shift, with a missing am or pm and midnight worked out."""
    if opens is None or closes is None:
        only = opens or closes
        if only and only.either_half and only.minutes < DAWN:
            raise ValueError("could be morning or afternoon; add am or pm")
        return opens and opens.minutes, closes and (closes.minutes or DAY)
    start, end = opens.minutes, closes.minutes
    if not opens.half_known and closes.says_pm and start + NOON < end:
        start += NOON  # 1-3pm
    elif not closes.half_known and end < start < end + NOON and end <= LAST_BARE_AFTERNOON_HOUR * 60 + 59:
        end += NOON  # 9-5
    elif opens.either_half and closes.either_half and start < DAWN and end < NOON:
        raise ValueError("could be morning or afternoon; add am or pm")
    if end < start or end == 0:
        end += DAY
        if end - start > LONGEST_NIGHT and end != DAY:
            raise ValueError("ends before it starts; for the next day, write the end like 06:00+1")
    if end < start:
        raise ValueError("ends before it starts")
    return start, end


def read_windows(cell: str) -> list[Span]:
    """No windows means any time."""
    text = _ARTICLE.sub("", fold(cell.replace("\n", ";")))
    if text in words("time", "any"):
        return []
    text = _BETWEEN.sub(r"\1 - ", text)
    return [_window(part.strip()) for part in _SEPARATOR.split(text) if part.strip()]


def _window(text: str) -> Span:
    if text in _PARTS_OF_DAY:
        return _PARTS_OF_DAY[text]
    if named := _NAMED.fullmatch(text):
        return _window(named[1].strip())
    if match := _RANGE.fullmatch(text):
        return span(read_clock(match[1]), read_clock(match[2]))
    if match := _UNTIL.fullmatch(text):
        return span(None, read_clock(match[1]))
    if match := _FROM.fullmatch(text):
        return span(read_clock(match[1] or match[2]), None)
    raise ValueError("is not a window; write it like 08:00-12:00, before 12:00 or after 2 pm")
