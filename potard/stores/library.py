"""The user's documents, as passages in SQLite with a BM25 index."""

import math
import uuid
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from sqlite3 import Connection
from typing import Any

from potard.stores.database import Database
from potard.terms import terms

_FORMAT_VERSION = 1
_SCHEMA = """
CREATE TABLE IF NOT EXISTS facts (name TEXT PRIMARY KEY, value);
CREATE TABLE IF NOT EXISTS files (path TEXT PRIMARY KEY, digest TEXT NOT NULL, passages INTEGER);
CREATE TABLE IF NOT EXISTS passages (
    id INTEGER PRIMARY KEY AUTOINCREMENT,  -- Never reused, so a stale vector names no passage.
    file TEXT NOT NULL, page INTEGER, title TEXT NOT NULL, text TEXT NOT NULL);
CREATE INDEX IF NOT EXISTS passages_by_file ON passages (file);
CREATE VIRTUAL TABLE IF NOT EXISTS words USING fts5(terms, tokenize = 'ascii');
CREATE VIRTUAL TABLE IF NOT EXISTS vocabulary USING fts5vocab(words, row);
CREATE TABLE IF NOT EXISTS removed (id INTEGER PRIMARY KEY)  -- Passages whose vectors must go.
"""
# BM25 ranks only passages that hold one of a query's rarest terms, up to this many.
_CANDIDATES = 1500


@dataclass(frozen=True)
class Passage:
    file: str
    page: int | None
    title: str
    text: str

    @property
    def titled(self) -> str:
        return f"{self.title}\n{self.text}" if self.title else self.text


@dataclass(frozen=True)
class IndexedFile:
    path: str
    digest: str
    passages: int


class Library:
    """The record of what is indexed. The vectors are an index that can be rebuilt from it."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.database = Database(folder / "passages.sqlite", _SCHEMA, _FORMAT_VERSION)
        self._frequency = lru_cache(maxsize=100_000)(self._count_passages)

    def files(self) -> list[IndexedFile]:
        return [
            IndexedFile(*row) for row in self.database.rows("SELECT * FROM files ORDER BY path")
        ]

    def __len__(self) -> int:
        return int(self.database.rows("SELECT total(passages) FROM files")[0][0])

    @property
    def state(self) -> str | None:
        """A name that changes with the library's content."""
        state: str | None = self.fact("state")
        return state

    def fact(self, name: str) -> Any:
        rows = self.database.rows("SELECT value FROM facts WHERE name = ?", name)
        return rows[0][0] if rows else None

    def note(self, **facts: str | int) -> None:
        with self.database.transaction() as database:
            database.executemany("REPLACE INTO facts VALUES (?, ?)", facts.items())

    def put(self, path: str, digest: str, passages: Iterable[Passage]) -> int:
        """Replace a file's passages. If reading them fails midway, nothing changes."""
        with self.database.long_transaction() as database:
            _delete(database, path)
            count = 0
            for passage in passages:
                count += 1
                row = database.execute(
                    "INSERT INTO passages (file, page, title, text) VALUES (?, ?, ?, ?)",
                    (path, passage.page, passage.title, passage.text),
                ).lastrowid
                words = " ".join(terms(passage.titled))
                database.execute("INSERT INTO words (rowid, terms) VALUES (?, ?)", (row, words))
            database.execute("INSERT INTO files VALUES (?, ?, ?)", (path, digest, count))
        return count

    def remove(self, path: str) -> None:
        with self.database.transaction() as database:
            _delete(database, path)

    def removed(self) -> list[int]:
        return [row for (row,) in self.database.rows("SELECT id FROM removed")]

    def forget_removed(self) -> None:
        with self.database.transaction() as database:
            database.execute("DELETE FROM removed")

    def passages(self, ids: Sequence[int]) -> dict[int, Passage]:
        """Those of `ids` that are still in the library."""
        rows = (
            row for n in ids for row in self.database.rows("SELECT * FROM passages WHERE id = ?", n)
        )
        return {row: Passage(*fields) for row, *fields in rows}

    def after(self, last: int, limit: int) -> dict[int, Passage]:
        rows = self.database.rows(
            "SELECT * FROM passages WHERE id > ? ORDER BY id LIMIT ?", last, limit
        )
        return {row: Passage(*fields) for row, *fields in rows}

    def ids(self, after: int, last: int) -> list[int]:
        rows = self.database.rows("SELECT id FROM passages WHERE id > ? AND id <= ?", after, last)
        return [row for (row,) in rows]

    def count_after(self, last: int) -> int:
        return int(self.database.rows("SELECT count(*) FROM passages WHERE id > ?", last)[0][0])

    def frequencies(self, words: Iterable[str]) -> dict[str, int]:
        """How many passages hold each term."""
        state = self.state
        return {word: self._frequency(word, state) for word in words}

    def _count_passages(self, word: str, _state: str | None) -> int:
        return int(
            self.database.rows("SELECT total(doc) FROM vocabulary WHERE term = ?", word)[0][0]
        )

    def holders(self, word: str) -> str:
        """The ids of the passages that hold a term, joined by commas: far quicker than rows."""
        query = "SELECT group_concat(rowid) FROM words WHERE words MATCH ?"
        return str(self.database.rows(query, _any_of([word]))[0][0] or "")

    def rarities(self, words: Iterable[str]) -> dict[str, float]:
        """Each term's inverse document frequency."""
        size = len(self)
        counts = self.frequencies(words)
        return {word: math.log((size + 2) / (count + 1)) for word, count in counts.items()}

    def search(self, words: Iterable[str], limit: int) -> list[int]:
        """The best passages by BM25, for words that came from `terms`."""
        counts = self.frequencies(words)
        known = sorted((word for word in counts if counts[word]), key=lambda w: (counts[w], w))
        rare: list[str] = []
        candidates = 0
        for word in known:
            candidates += counts[word]
            if rare and candidates > _CANDIDATES:
                break
            rare.append(word)
        if not rare:
            return []
        match = _any_of(known) if rare == known else f"{_any_of(rare)} AND {_any_of(known)}"
        query = "SELECT rowid FROM words WHERE words MATCH ? ORDER BY bm25(words), rowid LIMIT ?"
        return [row for (row,) in self.database.rows(query, match, limit)]


def _any_of(words: Iterable[str]) -> str:
    return "(" + " OR ".join(f'"{word}"' for word in words) + ")"


def _delete(database: Connection, path: str) -> None:
    for statement in (
        "INSERT INTO removed SELECT id FROM passages WHERE file = ?",
        "DELETE FROM words WHERE rowid IN (SELECT id FROM passages WHERE file = ?)",
        "DELETE FROM passages WHERE file = ?",
        "DELETE FROM files WHERE path = ?",
    ):
        database.execute(statement, [path])
    database.execute("REPLACE INTO facts VALUES ('state', ?)", [uuid.uuid4().hex])
