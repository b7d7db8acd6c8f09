"""Opening a versioned SQLite store."""

import sqlite3
from pathlib import Path

from potard.errors import PotardError
from potard.files import check_format


def connect(path: Path, schema: str, version: int) -> sqlite3.Connection:
    """Open a store, creating it if need be. Readers never wait for a writer."""
    path.parent.mkdir(parents=True, exist_ok=True)
    connection = sqlite3.connect(path, timeout=60, check_same_thread=False)
    try:
        (found,) = connection.execute("PRAGMA user_version").fetchone()
    except sqlite3.DatabaseError as error:
        raise PotardError(f"{path} is damaged ({error}). Move it away to start anew.") from error
    check_format(path, found, version)
    if not found:
        connection.execute("PRAGMA journal_mode = WAL")
        connection.executescript(
            f"BEGIN IMMEDIATE; {schema}; PRAGMA user_version = {version}; COMMIT;"
        )
    connection.execute("PRAGMA synchronous = NORMAL")
    return connection
