"""Anki: reading a deck's multiple-choice notes, and writing cards for its text import."""

import re
import sqlite3
import zipfile
from collections.abc import Iterator, Mapping
from contextlib import closing
from html import escape
from json import loads
from pathlib import Path

from potard.documents.html import html_text
from potard.documents.packed import MAX_BYTES, check_size, zipped
from potard.documents.rows import write_row
from potard.exams.formats.columns import columns_of
from potard.exams.formats.entry import Entry, Item, marked, reordered
from potard.exams.formats.table import exam_rows
from potard.exams.question import Exam
from potard.text import letters

# Newest first: beside a new one, the old name holds only a note that asks for an upgrade.
COLLECTIONS = ("collection.anki21b", "collection.anki21", "collection.anki2")


def entries(path: Path) -> Iterator[Item]:
    for number, (names, fields) in enumerate(_notes(path), 1):
        place = f"{path}, note {number}"
        columns = columns_of(tuple(names))
        item = columns.item(place, [html_text(field) for field in fields])
        if isinstance(item, Entry) and "listed" in columns.roles and "key" not in columns.roles:
            # Such note types hold the right choice first, and shuffle when they show the card.
            options = [(text, not n) for n, text in enumerate(item.fields["options"])]
            item = marked(place, item.fields, reordered(options))
        yield item


def _notes(path: Path) -> list[tuple[list[str], list[str]]]:
    """The names and the values of each note's fields."""
    with zipped(path, "Anki deck") as source, closing(sqlite3.connect(":memory:")) as database:
        content = _collection(zipfile.ZipFile(source))
        check_size(len(content), path)
        # These two bytes ask for a write-ahead log, which a database in memory cannot have.
        database.deserialize(content[:18] + b"\1\1" + content[20:])
        listed = database.execute("SELECT name FROM sqlite_schema WHERE type = 'table'")
        if not {"notes", "col"} <= (tables := {name for (name,) in listed}):
            raise ValueError("it has no table of notes")
        names: dict[int, list[str]] = {}
        if "fields" in tables:
            # Anki sorts these names by a rule of its own, which SQLite must at least know of.
            database.create_collation("unicase", lambda a, b: (a > b) - (a < b))
            for kind, name in database.execute("SELECT ntid, name FROM fields ORDER BY ntid, ord"):
                names.setdefault(kind, []).append(name)
        else:
            kinds = loads(database.execute("SELECT models FROM col").fetchone()[0])
            names = {int(k): [field["name"] for field in kinds[k]["flds"]] for k in kinds}
        notes = database.execute("SELECT mid, flds FROM notes ORDER BY id")
        return [(names[kind], fields.split("\x1f")) for kind, fields in notes]


def _collection(archive: zipfile.ZipFile) -> bytes:
    from zstandard import ZstdDecompressor

    name = next(name for name in COLLECTIONS if name in archive.namelist())
    file = archive.open(name)
    stream = ZstdDecompressor().stream_reader(file) if name.endswith("b") else file
    return stream.read(MAX_BYTES + 1)


def write_anki(exam: Exam, evidence: Mapping[str, Mapping[str, str]]) -> Iterator[str]:
    """Front, back and tags; then the exam's own columns, which Anki leaves out unless asked."""
    header, *rows = exam_rows(exam)
    tags = "potard " + re.sub(r"\W+", "_", Path(exam.name).stem)
    yield from ("#separator:tab\n", "#html:true\n", "#tags column:3\n")
    yield "#columns:" + write_row(["Front", "Back", "Tags", *header], "\t")
    for question, row in zip(exam.questions, rows, strict=True):
        options = {k: f"{k.upper()}. {text}" for k, text in question.options.items()}
        key = exam.keys.get(question.id, frozenset())
        found = evidence.get(question.id, {})
        front = [
            _html(question.context or ""),
            _html(question.stem, "h4"),
            *map(_html, options.values()),
        ]
        back = [_html(letters(key) if key else "?", "h4")]
        for label in (label for label in options if label in key or label in found):
            mark = "✔ " if label in key else "✘ " if key else ""
            quote = _html(found.get(label, ""), "blockquote")
            back += [_html(mark + options[label]), "" if quote in back else quote]
        yield write_row(["".join(front), "".join(back), tags, *row], "\t")


def _html(text: str, tag: str = "div") -> str:
    # To Anki, "[sound:…]" is a command.
    escaped = escape(text).replace("[", "&#91;").replace("\n", "<br>")
    return f"<{tag}>{escaped}</{tag}>" if text else ""
