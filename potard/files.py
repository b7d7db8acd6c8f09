"""Writing files so that a crash or a second process loses nothing."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from potard.errors import PotardError


def write_atomically(path: Path, content: str | bytes) -> None:
    """Readers see the old content or the new, never a part."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        with draft.open("wb") as file:
            file.write(content.encode() if isinstance(content, str) else content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def sole_writer(folder: Path) -> Iterator[None]:
    """Hold a folder's write lock, or tell the user that another process does."""
    folder.mkdir(parents=True, exist_ok=True)
    try:
        lock = FileLock(folder / ".lock", blocking=False).acquire()
    except Timeout:
        raise PotardError(
            f"Another Potard process is writing to {folder}. Try again when it has finished."
        ) from None
    with lock:
        yield


def check_format(store: Path, found: int, supported: int) -> None:
    """Refuse a store that a later release wrote."""
    if found > supported:
        raise PotardError(
            f"{store} has format {found} and this Potard reads up to {supported}. Upgrade Potard."
        )
