"""Results that cost a model's time, kept on disk."""

import hashlib
import json
from collections.abc import Callable, Sequence
from pathlib import Path
from threading import Lock

from potard.stores.database import connect

_FORMAT_VERSION = 1
_SCHEMA = "CREATE TABLE IF NOT EXISTS results (key BLOB PRIMARY KEY, value BLOB NOT NULL)"


class Cache:
    def __init__(self, path: Path) -> None:
        self._database = connect(path, _SCHEMA, _FORMAT_VERSION)
        self._lock = Lock()

    def through(
        self, keys: Sequence[object], compute: Callable[[list[int]], Sequence[bytes]]
    ) -> list[bytes]:
        """The value of each JSON key. `compute` gets the positions of the missing ones, at once."""
        digests = [hashlib.sha256(json.dumps(key).encode()).digest() for key in keys]
        with self._lock:
            query = "SELECT key, value FROM results WHERE key = ?"
            found = dict(row for key in digests for row in self._database.execute(query, [key]))
        if missing := [n for n, key in enumerate(digests) if key not in found]:
            fresh = dict(zip((digests[n] for n in missing), compute(missing), strict=True))
            with self._lock, self._database:
                self._database.executemany("REPLACE INTO results VALUES (?, ?)", fresh.items())
            found |= fresh
        return [found[key] for key in digests]
