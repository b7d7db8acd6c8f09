"""Text as rows of cells: CSV, TSV or a Markdown table."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice

from potard.errors import PotardError

Row = tuple[int, list[str]]
"""A row's number and cells."""

MAX_COLUMNS = 100
OPENING_ROWS = 30
_OPENING_CHARACTERS = 600_000
_SEPARATORS = "\t;,|"
# A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first.
_FORMULA = re.compile(r"'*\s*[=+\-@]")


def openings(text: str) -> dict[str, list[Row]]:
    """The first rows, as each separator that the text may have would cut them."""
    opening = text[:_OPENING_CHARACTERS]
    return {s: _opening_rows(opening, s) for s in _SEPARATORS if s in opening}


def split_rows(text: str, separator: str, source: str) -> list[Row]:
    """The rows that hold something."""
    rows: list[Row] = []
    try:
        rows.extend(_read(text, separator, strict=True))
    except csv.Error as error:
        if separator in ",;":
            row = rows[-1][0] + 1 if rows else 1
            raise PotardError(
                f"{source}, row {row}: a stray quote, or a huge cell ({error})."
            ) from None
        # Many programs write tabs with no quoting at all: a quote there is only text.
        lines = (line.split(separator) for line in text.split("\n"))
        return list(cleaned(enumerate(lines, 1)))
    return rows


def cleaned(rows: Iterable[Row]) -> Iterator[Row]:
    for number, raw in rows:
        cells = [cell.strip() for cell in raw]
        if "".join(cells).strip("-:`"):  # In Markdown, these alone underline a header or fence it.
            yield number, [c[1:] if c[:1] == "'" and _FORMULA.match(c) else c for c in cells]


def _read(text: str, separator: str, *, strict: bool) -> Iterator[Row]:
    rows = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=strict)
    return cleaned(enumerate(rows, 1))


def _opening_rows(text: str, separator: str) -> list[Row]:
    rows: list[Row] = []
    with suppress(csv.Error):
        rows.extend(islice(_read(text, separator, strict=False), OPENING_ROWS))
    return rows


def write_row(cells: Iterable[str], separator: str) -> str:
    line = io.StringIO()
    csv.writer(line, delimiter=separator, lineterminator="\n").writerow(
        "'" + cell if _FORMULA.match(cell) else cell for cell in cells
    )
    return line.getvalue()
