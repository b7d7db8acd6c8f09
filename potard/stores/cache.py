"""Results that cost a model's time, kept on disk."""

import hashlib
import json
from collections.abc import Callable, Sequence
from pathlib import Path

from potard.stores.database import Database

_FORMAT_VERSION = 1
_SCHEMA = "CREATE TABLE IF NOT EXISTS results (key BLOB PRIMARY KEY, value BLOB NOT NULL)"


class Cache:
    """With no path, it keeps nothing."""

    def __init__(self, path: Path | None = None) -> None:
        self._database = Database(path, _SCHEMA, _FORMAT_VERSION) if path else None

    def through(
        self, keys: Sequence[object], compute: Callable[[list[int]], Sequence[bytes]]
    ) -> list[bytes]:
        """The value of each JSON key. `compute` gets the positions of the missing ones, at once."""
        if not self._database:
            return list(compute([*range(len(keys))]))
        digests = [hashlib.sha256(json.dumps(key).encode()).digest() for key in keys]
        query = "SELECT key, value FROM results WHERE key = ?"
        found = dict(row for key in digests for row in self._database.rows(query, key))
        if missing := [n for n, key in enumerate(digests) if key not in found]:
            fresh = dict(zip((digests[n] for n in missing), compute(missing), strict=True))
            with self._database.transaction() as database:
                database.executemany("REPLACE INTO results VALUES (?, ?)", fresh.items())
            found |= fresh
        return [found[key] for key in digests]
