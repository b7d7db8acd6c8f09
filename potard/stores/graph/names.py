"""Finding entities by name."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from potard.stores.database import Database
from potard.terms import terms
from potard.text import fold

_FORMAT_VERSION = 1
_SCHEMA = """
CREATE TABLE IF NOT EXISTS names (
    id INTEGER PRIMARY KEY, key TEXT, entity TEXT, text TEXT, is_alias INTEGER, degree INTEGER);
CREATE INDEX IF NOT EXISTS names_by_key ON names (key);
CREATE VIRTUAL TABLE IF NOT EXISTS words USING fts5(terms, content = '', tokenize = 'ascii')
"""
_FIELDS = "SELECT entity, text, is_alias, degree FROM names"
_MOST_PARTIAL_TERMS = 3
_SHORTEST_ROOT = 4
_LONGEST_ENDING = 3


@dataclass(frozen=True)
class Name:
    entity: str
    text: str
    is_alias: bool
    degree: int
    """How many relations the entity has."""


def words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", fold(text))


class Names:
    def __init__(self, path: Path) -> None:
        self._database = Database(path, _SCHEMA, _FORMAT_VERSION)

    def fill(self, names: Iterable[Name]) -> None:
        # Numbered by degree, so that a search reads the best known entities first, and stops.
        ranked = list(enumerate(sorted(names, key=lambda n: (-n.degree, n.is_alias, n.entity))))
        with self._database.transaction() as database:
            database.executemany(
                "INSERT INTO names VALUES (?, ?, ?, ?, ?, ?)",
                ((row, " ".join(words(n.text)), *vars(n).values()) for row, n in ranked),
            )
            database.executemany(
                "INSERT INTO words (rowid, terms) VALUES (?, ?)",
                ((row, " ".join(terms(name.text))) for row, name in ranked),
            )
        self._database.rows("PRAGMA wal_checkpoint(TRUNCATE)")

    def search(self, text: str, limit: int) -> list[Name]:
        """Up to `limit` entities with this very name, then as many with a name like it."""
        key = " ".join(words(text))
        stems = terms(text)
        # An adjective is often a name and an ending: "Russian", "Egyptian".
        cuts = (
            range(1, min(_LONGEST_ENDING, len(key) - _SHORTEST_ROOT) + 1) if " " not in key else ()
        )
        rows = self._named(key, limit)
        if 0 < len(stems) <= _MOST_PARTIAL_TERMS:
            match = f'"{" ".join(stems)}"' + (" *" if len(stems[-1]) > _SHORTEST_ROOT else "")
            query = "SELECT rowid FROM words WHERE words MATCH ? ORDER BY rowid LIMIT ?"
            rows += self._database.rows(f"{_FIELDS} WHERE id IN ({query})", match, limit)
        rows += (row for cut in cuts for row in self._named(key[:-cut], 1))
        return [Name(*row) for row in dict.fromkeys(rows)]

    def _named(self, key: str, limit: int) -> list[tuple[str, str, bool, int]]:
        return self._database.rows(f"{_FIELDS} WHERE key = ? ORDER BY id LIMIT ?", key, limit)
