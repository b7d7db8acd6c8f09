"""Files of records: JSON, JSON Lines, or a table whose header names the fields."""

import json
import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from potard.documents.plain import read_text
from potard.documents.rows import Row, openings, split_rows
from potard.errors import PotardError
from potard.text import fold

Fields = Mapping[str, Collection[str]]
"""Each field's name, and the other names that files give it."""

_JSON = re.compile(r'\s*(?:\[\s*)?\{\s*["}]|\s*\[\s*\]\s*$')
_SPACE = re.compile(r"\s*")


def is_json(text: str) -> bool:
    return _JSON.match(text) is not None


def questions_within(value: Any) -> Any:
    """The list that an object holds as its "questions", or else the value itself."""
    held = value.get("questions") if isinstance(value, dict) else None
    return held if isinstance(held, list) else value


def json_records(
    text: str, source: str, unnest: Callable[[Any], Any] = questions_within
) -> Iterator[tuple[str, Any]]:
    """Each record of a JSON list, or of a sequence of JSON values however it is laid out."""
    decoder = json.JSONDecoder()
    position, line = 0, 1
    while (start := _SPACE.match(text, position).end()) < len(text):  # type: ignore[union-attr]
        line += text.count("\n", position, start)
        try:
            value, position = decoder.raw_decode(text, start)
        except json.JSONDecodeError as error:
            raise PotardError(f"{source}, line {error.lineno}: bad JSON ({error.msg}).") from error
        except (RecursionError, ValueError) as error:
            raise PotardError(f"{source}, line {line}: JSON too deep or too long.") from error
        if isinstance(value := unnest(value), list):
            yield from ((f"{source}, question {n}", item) for n, item in enumerate(value, 1))
        else:
            yield f"{source}, line {line}", value
        line += text.count("\n", start, position)


def read_records(
    path: Path, required: Fields, optional: Fields | None = None, *, may_lack_header: bool = False
) -> list[tuple[str, dict[str, Any]]]:
    """Each record's place and fields. Without a header, columns are in `required`'s order."""
    text = read_text(path)
    fields = {**required, **(optional or {})}
    found = (
        ((place, named(record, fields)) for place, record in json_records(text, str(path)))
        if is_json(text)
        else _table(text, path, list(required), fields, may_lack_header)
    )
    records = list(found)
    for place, record in records:
        if missing := [name for name in required if name not in record]:
            raise PotardError(f'{place}: there is no "{missing[0]}".')
    if not records:
        raise PotardError(f"{path} holds no record.")
    return records


def named(record: object, fields: Fields) -> dict[str, Any]:
    """The fields that a JSON object has, whatever it calls them."""
    if not isinstance(record, dict):
        return {}
    values = list(record.values())
    return _filled({name: values[n] for name, n in _columns(list(record), fields).items()})


def header_of(text: str, fields: Fields, required: Collection[str]) -> tuple[str, Row] | None:
    """The separator, and the first row that names every required field."""
    for separator, rows in openings(text).items():
        for row in rows:
            if (columns := _columns(row[1], fields)) and columns.keys() >= set(required):
                return separator, row
    return None


def _table(
    text: str, path: Path, required: list[str], fields: Fields, may_lack_header: bool
) -> Iterator[tuple[str, dict[str, Any]]]:
    if found := header_of(text, fields, required):
        separator, (start, header) = found
    elif may_lack_header and (regular := _unnamed_start(text, fields, len(required))):
        (separator, start), header = regular, required
    else:
        raise PotardError(
            f"{path} has no header that names the columns {', '.join(required or fields)}."
        )
    columns = _columns(header, fields)
    for number, cells in split_rows(text, separator, str(path)):
        if number >= start and cells != header:
            if any(cells[len(header) :]):
                raise PotardError(
                    f"{path}, row {number}: more than {len(header)} cells. "
                    "Is a text with a separator not in quotes?"
                )
            values = {name: cells[n] for name, n in columns.items() if n < len(cells)}
            yield f"{path}, row {number}", _filled(values)


def _unnamed_start(text: str, fields: Fields, width: int) -> tuple[str, int] | None:
    """The separator that gives the most rows of this width, and the first row past any title."""
    trials = openings(text)
    fitting = {s: sum(len(cells) == width for _, cells in rows) for s, rows in trials.items()}
    if not any(fitting.values()):
        return None
    separator = max(fitting, key=fitting.__getitem__)
    number, cells = next((row for row in trials[separator] if any(row[1][1:])), (0, []))
    # A header that is only partly known would be taken for data, in an order that may be wrong.
    return (separator, number) if number and not _columns(cells, fields) else None


def _columns(header: Sequence[str], fields: Fields) -> dict[str, int]:
    ranks = {re.sub(r"[\W_]", "", fold(name)): n for n, name in reversed([*enumerate(header)])}
    found = {name: [ranks[n] for n in (name, *fields[name]) if n in ranks] for name in fields}
    return {name: columns[0] for name, columns in found.items() if columns}


def _filled(values: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in values.items() if value not in (None, "")}
