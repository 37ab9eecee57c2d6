"""The text of a Markdown, text, PDF or Word file. Headings and pages become Markdown headings."""

import logging
from collections.abc import Callable, Iterator
from pathlib import Path
from zipfile import ZipFile

from dispatch.core.errors import DispatchError
from dispatch.core.limits import DOCUMENT_BYTES, check_size

_UNPACKED_BYTES = 10 * DOCUMENT_BYTES


def _plain(file: Path) -> Iterator[str]:
    import chardet

    raw = file.read_bytes()
    yield raw.decode(
        chardet.detect(raw, max_bytes=DOCUMENT_BYTES, prefer_superset=True)["encoding"] or "utf-8"
    )


def _pdf(file: Path) -> Iterator[str]:
    from pypdf import PdfReader

    logging.getLogger("pypdf").setLevel(logging.CRITICAL)  # it logs each flaw that it works around
    for number, page in enumerate(PdfReader(file).pages, 1):
        if text := page.extract_text().replace("\0", "").strip():
            yield f"# Page {number}\n\n{text}"


def _word(file: Path) -> Iterator[str]:
    import docx
    from docx.table import Table

    with ZipFile(file) as archive:
        unpacked = sum(member.file_size for member in archive.infolist())
    check_size(unpacked, _UNPACKED_BYTES, f"Unpacked, {file.name}")
    document = docx.Document(str(file))
    levels = {f"Heading {level}": "#" * level + " " for level in range(1, 7)}
    marks = {style.style_id: levels.get(style.name, "") for style in document.styles}
    for block in document.iter_inner_content():
        if isinstance(block, Table):
            yield "\n".join(
                " | ".join(" ".join(cell.text.split()) for cell in row.cells) for row in block.rows
            )
        elif text := block.text.strip():
            # `block.style` searches all styles for every paragraph.
            yield marks.get(block._p.style, "") + text


READERS: dict[str, Callable[[Path], Iterator[str]]] = {
    ".md": _plain,
    ".markdown": _plain,
    ".txt": _plain,
    ".pdf": _pdf,
    ".docx": _word,
}


def text_of(file: Path) -> str:
    reader = READERS.get(file.suffix.lower())
    if reader is None:
        raise DispatchError(f"{file.name} is not of a kind that can be read: {', '.join(READERS)}.")
    parts, size = [], 0
    try:
        for part in reader(file):
            parts.append(part)
            check_size(size := size + len(part), DOCUMENT_BYTES, f"The text of {file.name}")
    except DispatchError:
        raise
    except Exception as error:  # the parsers raise many kinds for a damaged or locked file
        raise DispatchError(f"{file.name} cannot be read as {file.suffix}: {str(error)[:200]}.") from error
    if reader is _pdf and not parts:
        raise DispatchError(f"{file.name} has no text. If it is a scan, run it through OCR first.")
    return "\n\n".join(parts)
