"""The language that a browser asks for."""

import re

from starlette.requests import Request

from dispatch.core.language import LANGUAGES, LanguageCode

VARIES = {"Vary": "Accept-Language"}  # the header of an answer whose language follows the browser

_WISH = re.compile(r"\s*([a-z]{2})(?:[-_][\w-]*)?\s*(?:;\s*q\s*=\s*(\d(?:\.\d*)?)\s*)?", re.ASCII)


def browser_language(request: Request) -> LanguageCode | None:
    """Return the one of ours that it prefers most, if it accepts any."""
    wishes = map(_WISH.fullmatch, request.headers.get("Accept-Language", "").lower().split(","))
    weighted = [
        (language, weight)
        for wish in wishes
        for language in LANGUAGES
        if wish and wish[1] == language and (weight := float(wish[2] or 1))
    ]
    return max(weighted, key=lambda pair: pair[1])[0] if weighted else None
