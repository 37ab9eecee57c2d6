"""An account's search index: the terms that it holds, and keeping it up to date with the documents.

Passages and queries in any language become terms by the same steps.
"""

import unicodedata
from collections.abc import Iterator

import regex

from data.documents import passages
from data.documents.library import content_of
from data.documents.passages import PassageRow
from dispatch.core.desk import Desk
from dispatch.documents.passages import split

_BATCH = 500  # passages that are worth a commit
_STEM_LENGTH = 5
_ENGLISH = {"the", "and", "of", "with", "that", "this", "from", "are", "were", "must", "each", "it"}
# Korean has spaces, but its particles are joined to the word.
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}ー\p{Hangul}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_LETTERS = r"\p{L}\p{N}\p{M}"
_RUNS = regex.compile(rf"([[{_UNSPACED}]&&[{_LETTERS}]]+)|([[{_LETTERS}]--[{_UNSPACED}]]+)", regex.V1)
# Accents, Hebrew and Arabic vowel points and the soft hyphen: marks that people leave out when they type.
_OPTIONAL_MARKS = regex.compile(r"[\u00ad\u0300-\u036f\u05b0-\u05bd\u0640\u064b-\u065f]")


def update_index(desk: Desk, account: str) -> None:
    """The slow part, splitting, happens outside the transaction."""
    filenames = passages.unindexed(desk.db, account)
    while filenames:
        batch, size = [], 0
        while filenames and size < _BATCH:
            desk.check_cancelled()
            filename = filenames.pop()
            content = content_of(desk.db, account, filename) or ""
            indexed = _indexed(filename, content)
            batch.append((filename, content, indexed))
            size += len(indexed)
        with desk.db.transaction():
            for document in batch:
                passages.put_passages(desk.db, account, *document)


def _indexed(filename: str, content: str) -> list[tuple[PassageRow, str]]:
    english = is_english(content)
    title = filename.rsplit(".", 1)[0]
    indexed = []
    for number, (start, end, section) in enumerate(split(content), 1):
        text = content[start:end]
        row = PassageRow(filename, number, is_english(text, otherwise=english), section, text)
        indexed.append((row, " ".join(terms(f"{title} {section} {text}"))))
    return indexed


def terms(text: str) -> Iterator[str]:
    """Words and their first letters, which match other endings; in unspaced scripts, characters and pairs.

    The index then reduces English words to their stems.
    """
    bare = _OPTIONAL_MARKS.sub("", unicodedata.normalize("NFKD", text).casefold())
    for unspaced, word in _RUNS.findall(unicodedata.normalize("NFC", bare)):
        if word:
            yield word
            if len(word) >= _STEM_LENGTH and word.isalpha():
                yield word[:_STEM_LENGTH] + "…"
        else:
            yield from unspaced
            yield from (unspaced[at : at + 2] for at in range(len(unspaced) - 1))


def is_english(text: str, otherwise: bool = False) -> bool:
    """By its share of words that only English uses much. A short text without any is `otherwise`."""
    words = text[:20_000].lower().split()
    share = sum(word in _ENGLISH for word in words) / max(len(words), len(text[:20_000]) / 8, 1)
    return share >= 0.05 or (otherwise and (share > 0.02 or len(text.encode()) < 240))
