"""A paper's keys, kept in another file."""

import logging
import re
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from potard.errors import PotardError
from potard.exams.formats.entry import Entry
from potard.exams.formats.paper import grid
from potard.exams.formats.sources import file_items, file_text
from potard.exams.identity import bare
from potard.text import fold

log = logging.getLogger(__name__)

# Not "answers": that is what people name a file of their own choices.
_KEY_WORD = re.compile(r"corriges?|corrections?|(?:answer)?keys?|solutions?")
_PAPER_WORD = re.compile(r"sujets?|enonces?|questions?")


def with_keys_beside(entries: list[Entry], exam: Path) -> list[Entry]:
    """Nobody asked for this file, so if it does not fit, the exam is only left without keys."""
    if path := _beside(exam):
        try:
            entries = with_keys(entries, path)
            log.info("The keys of %s are read from %s.", exam.name, path.name)
        except PotardError as error:
            log.warning("%s is read without keys. %s", exam.name, error)
    return entries


def _beside(exam: Path) -> Path | None:
    """`2024-corrigé.pdf`, for `2024.pdf` or `2024-sujet.pdf`."""
    own = _PAPER_WORD.sub("", _name(exam))
    found = [
        path
        for path in sorted(exam.parent.iterdir())
        if _KEY_WORD.search(_name(path)) and path != exam and path.is_file()
        if _PAPER_WORD.sub("", _KEY_WORD.sub("", _name(path))) == own
    ]
    same_kind = [path for path in found if path.suffix == exam.suffix]
    return next(iter(same_kind or found), None)


def _name(path: Path) -> str:
    return re.sub(r"[\W_]", "", fold(path.stem))


def with_keys(entries: list[Entry], path: Path) -> list[Entry]:
    """The file is a corrected copy of the paper, or a grid of numbers and letters."""
    copy: list[Entry] = []
    with suppress(PotardError):
        copy = [item for item in file_items(path) if isinstance(item, Entry)]
    if len(copy) == len(entries) and any(entry.key for entry in copy):
        for own, its in zip(entries, copy, strict=True):
            if _words(own) != _words(its):
                raise PotardError(f"{its.place}: not the exam's question, or not in its order.")
        return [replace(own, key=its.key) for own, its in zip(entries, copy, strict=True)]
    keys = grid.read(file_text(path), str(path))
    if not keys:
        raise PotardError(f'{path} holds no key. Write a line a question, as in "12 : A, C".')
    keyed = [
        replace(entry, key=None, number=_number(entry, n)) for n, entry in enumerate(entries, 1)
    ]
    grid.assign(keyed, keys)
    return keyed


def _number(entry: Entry, position: int) -> int:
    name = str(entry.fields.get("id"))
    return entry.number or (int(name) if re.fullmatch("[0-9]{1,6}", name) else position)


def _words(entry: Entry) -> list[str]:
    options = entry.fields.get("options", [])
    texts = options.values() if isinstance(options, dict) else options
    return [bare(str(text)) for text in (entry.fields.get("stem"), *texts)]
