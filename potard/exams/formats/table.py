"""Exams as rows: CSV, TSV, a Markdown table or a spreadsheet."""

import re
from collections.abc import Iterator, Mapping, Sequence
from statistics import mode

from potard.documents.rows import MAX_COLUMNS, OPENING_ROWS, Row, openings, split_rows, write_row
from potard.errors import PotardError
from potard.exams.formats.columns import Columns, columns_of
from potard.exams.formats.entry import Entry, Item
from potard.exams.question import LABELS, Exam, Labels, Skipped

_KEY = re.compile(r"(?i)[a-j](?:(?:\W{0,2}| et | and )[a-j]){0,9}|\d(?:\W{1,2}\d){0,9}")


def entries(text: str, source: str, *, is_named_table: bool) -> Iterator[Item] | None:
    """None if the text is no table. Without a header, it takes a file's name or keys to be one."""
    trials = openings(text)
    for separator, rows in trials.items():
        if _header(rows) is not None:
            return row_entries(split_rows(text, separator, source), f"{source}, row")
    for separator, rows in trials.items():
        if _unnamed_columns(rows) and (is_named_table or _is_regular(rows)):
            return row_entries(split_rows(text, separator, source), f"{source}, row")
    return None


def no_table(source: str) -> PotardError:
    return PotardError(
        f"{source} has no header that Potard knows. Name its columns: question, A, B, C…, key."
    )


def row_entries(rows: Sequence[Row], place: str) -> Iterator[Item] | None:
    """None if the rows have neither a header nor the shape of questions."""
    opening = rows[:OPENING_ROWS]
    if (start := _header(opening)) is not None:
        return _named_entries(rows[start:], place)
    if unnamed := _unnamed_columns(opening):
        return _unnamed_entries(rows, unnamed, place)
    return None


def _header(rows: Sequence[Row]) -> int | None:
    for rank, (_, cells) in enumerate(rows):
        columns = columns_of(tuple(cells[:MAX_COLUMNS]))
        if "stem" in columns.roles and columns.has_options:
            return rank
    return None


def _named_entries(rows: Sequence[Row], place: str) -> Iterator[Item]:
    header = rows[0][1]
    body = [row for row in rows if row[1] != rows[0][1]]
    columns = columns_of(tuple(header[:MAX_COLUMNS]))
    stem = columns.roles["stem"]
    if all("".join(cells[stem : stem + 1]).isdigit() for _, cells in body):  # It numbers them.
        renamed = columns_of((*header[:stem], "id", *header[stem + 1 : MAX_COLUMNS]))
        columns = renamed if "stem" in renamed.roles else columns
    for number, cells in body:
        if any(cells[len(header) :]):
            fault = "more cells than the header. Is a text with a separator not in quotes?"
            yield Entry(f"{place} {number}", {}, fault=fault)
        else:
            yield columns.item(f"{place} {number}", cells)


def _filled(cells: list[str]) -> list[int]:
    return [n for n, cell in enumerate(cells) if cell]


def _is_regular(rows: Sequence[Row]) -> bool:
    return len(rows) > 1 and len({len(cells) for _, cells in rows}) == 1


def _unnamed_columns(rows: Sequence[Row]) -> Columns | None:
    """Perhaps an id or a subject; the stem, the options and the key; and for DEFT, a count."""
    full = [cells for _, cells in rows if len(_filled(cells)) > 3]
    if 2 * len(full) < len(rows) or not full:
        return None
    first, last = (mode(_filled(cells)[end] for cells in full) for end in (0, -1))
    full = [cells for cells in full if len(cells) > last]
    if all(
        cells[last] == str(len(re.findall(r"(?i)\b[a-j]\b", cells[last - 1]))) for cells in full
    ):
        last -= 1
    keyed = [cells for cells in full if _KEY.fullmatch(cells[last]) or cells[last] in cells[:last]]
    if 2 * len(keyed) < len(full):
        return None
    has_id = all(re.fullmatch(r"[\w.-]*\d[\w.-]*", cells[first][:100]) for cells in keyed)
    has_subject = all(
        cells[first + 1][-1:] in "?:" and cells[first][-1:] not in "?:" for cells in keyed
    )
    stem = first + (has_id or has_subject)
    roles = {"stem": stem, "key": last} | ({"id": first} if has_id else {})
    options = dict(zip(LABELS, range(stem + 1, last), strict=False))
    return Columns(roles, options, {}, []) if len(options) > 1 else None


def _unnamed_entries(rows: Sequence[Row], columns: Columns, place: str) -> Iterator[Item]:
    has_begun, key = False, columns.roles["key"]
    for number, cells in rows:
        written = "".join(cells[key : key + 1])
        has_begun = has_begun or bool(
            _KEY.fullmatch(written) or written in filter(None, cells[:key])
        )
        if has_begun:
            yield columns.item(f"{place} {number}", cells)
        elif len(_filled(cells)) > 3:
            yield Skipped.of(f"{place} {number}", "taken for a header", " ".join(cells))


def write_csv(exam: Exam, choices: Mapping[str, Labels] | None = None) -> Iterator[str]:
    return (write_row(cells, ",") for cells in exam_rows(exam, choices))


def exam_rows(exam: Exam, choices: Mapping[str, Labels] | None = None) -> Iterator[list[str]]:
    """A header, then a row a question."""
    last = max(label for question in exam.questions for label in question.options)
    labels = LABELS[: LABELS.index(last) + 1]
    marks = {"key": exam.keys} | ({} if choices is None else {"choice": choices})
    flags = [f for f in ("single", "picture") if any(f in q.flags for q in exam.questions)]
    yield ["id", "context", "stem", *labels, *marks, *flags]
    for question in exam.questions:
        yield [
            *(question.id, question.context or "", question.stem),
            *(question.options.get(label, "") for label in labels),
            *("|".join(sorted(column.get(question.id, ()))) for column in marks.values()),
            *(str(question.flags.get(flag, "")).lower() for flag in flags),
        ]
