"""A versioned SQLite store that threads may share."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from threading import RLock
from typing import Any

from potard.errors import PotardError
from potard.files import check_format


class Database:
    """Created on first use. Readers in other processes never wait for a writer."""

    def __init__(self, path: Path, schema: str, version: int) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        self._path = path
        self._lock = RLock()
        self._connection = sqlite3.connect(path, timeout=60, check_same_thread=False)
        try:
            ((found,),) = self.rows("PRAGMA user_version")
        except sqlite3.DatabaseError as error:
            raise PotardError(f"{path} cannot be read ({error}).") from error
        check_format(path, found, version)
        if not found:
            self.rows("PRAGMA journal_mode = WAL")
            self._connection.executescript(
                f"BEGIN IMMEDIATE; {schema}; PRAGMA user_version = {version}; COMMIT;"
            )
        self.rows("PRAGMA synchronous = NORMAL")

    def rows(self, query: str, *parameters: object) -> list[Any]:
        with self._lock:
            return self._connection.execute(query, parameters).fetchall()

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        with self._lock, self._connection:
            yield self._connection

    @contextmanager
    def long_transaction(self) -> Iterator[sqlite3.Connection]:
        """On a connection of its own, so that other threads go on reading."""
        with closing(sqlite3.connect(self._path, timeout=60)) as connection, connection:
            connection.execute("PRAGMA synchronous = NORMAL")
            yield connection

    def copy_to(self, folder: Path) -> None:
        """Write a consistent copy under the same name."""
        folder.mkdir(parents=True, exist_ok=True)
        with self._lock, closing(sqlite3.connect(folder / self._path.name)) as copy:
            self._connection.backup(copy)
