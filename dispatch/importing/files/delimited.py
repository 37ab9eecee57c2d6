"""CSV, TSV and tables typed with bars."""

import csv
import re
from collections.abc import Iterator
from functools import partial
from itertools import islice

from dispatch.importing.files.grid import MAX_ROWS, Grid, Row, check_cells, filled_rows, too_much

SEPARATORS = ",;\t|"
SAMPLE_LINES = 40
SAMPLE_CHARS = 20_000
MAX_LINES = 1_100_000  # a spreadsheet may write all its empty rows
ROW_LINES = 100  # the most that one row's cells may span


def read_delimited(text: str, encoding: str | None) -> Grid:
    text = text.replace("\0", "").replace("\r\n", "\n").replace("\r", "\n")
    if text.count("\n") > MAX_LINES:
        raise too_much(f"{MAX_ROWS:,} rows")
    lines = [f"{line}\n" for line in text.split("\n")]
    if declared := re.match(r'(?i)"?sep=(.)"?[,;\s]*$', lines[0]):
        separator, lines[0] = declared[1], "\n"
    else:
        separator = _separator(lines)
    check_cells(text.count(separator))
    return Grid(filled_rows(_rows(lines, separator)), "text", encoding, separator)


def _separator(lines: list[str]) -> str:
    sample = "".join(islice((line for line in lines if line.strip()), SAMPLE_LINES))[:SAMPLE_CHARS]
    present = [separator for separator in SEPARATORS if separator in sample]
    if len(present) > 1:
        import clevercsv  # which takes longer to load than 1,000 rows take to import

        dialect = clevercsv.Detector().detect(sample, delimiters=present)
        present = [dialect.delimiter] if dialect else []
    return "".join(present) or "\t"


def _rows(lines: list[str], separator: str) -> Iterator[Row]:
    """A quote that never closes spoils its own line, and not the lines that it would swallow."""
    split = partial(csv.reader, delimiter=separator, skipinitialspace=True)
    done = 0

    def rest() -> Iterator[str]:
        position = done
        while position < min(len(lines), done + ROW_LINES):
            yield lines[position]
            position += 1

    while done < len(lines):
        start, reader = done, split(rest())
        try:
            for cells in reader:
                end = start + reader.line_num
                if end - done > 1 or (cells and cells[-1].endswith("\n")):
                    list(split(lines[done:end], strict=True))
                yield Row(done + 1, list(map(str.strip, cells)), width=len(cells))
                done = end
        except csv.Error:
            cells = [cell.strip() for cell in lines[done][:SAMPLE_CHARS].split(separator)]
            yield Row(
                done + 1, cells, "has a quotation mark that never closes, or a cell that is far too long"
            )
            done += 1
