"""Opening files that may be packed, within limits."""

import bz2
import gzip
import io
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from potard.errors import PotardError
from potard.progress import Progress, silent

MAX_BYTES = 200_000_000
"""The most that is held in memory at once."""

# Prose packs about four to one, and a file made to fill a disk a thousand to one.
_MAX_RATIO = 100
_HARMLESS_BYTES = 50_000_000
_MAX_ARCHIVE_BYTES = 2_000_000_000
_CHUNK = 1 << 20
_UNPACKERS: dict[str, Callable[[IO[bytes]], Any]] = {".gz": gzip.open, ".bz2": bz2.open}


def unpacked_name(path: Path) -> Path:
    """The file's name without `.gz` or `.bz2`."""
    return Path(path.stem if path.suffix.lower() in _UNPACKERS else path.name)


@contextmanager
def open_bytes(path: Path, progress: Progress = silent) -> Iterator[IO[bytes]]:
    """A stream of the file's content. Progress is in megabytes of the file as it is stored."""
    try:
        with path.open("rb") as stored:
            yield io.BufferedReader(_Unpacking(path, stored, progress), _CHUNK)
    except (OSError, EOFError, zlib.error) as error:
        raise PotardError(f"{path}: {getattr(error, 'strerror', None) or error}.") from error


def read_bytes(path: Path) -> bytes:
    with open_bytes(path) as file:
        content = file.read(MAX_BYTES + 1)
    check_size(len(content), path)
    return content


def check_size(size: int, source: object) -> None:
    if size > MAX_BYTES:
        raise PotardError(f"{source} holds over {MAX_BYTES // 10**6} MB. Split it.")


def random_access(path: Path) -> str | io.BytesIO:
    """What to hand a library that seeks within the file."""
    return io.BytesIO(read_bytes(path)) if path.suffix.lower() in _UNPACKERS else str(path)


@contextmanager
def zipped(path: Path, kind: str) -> Iterator[str | io.BytesIO]:
    """Check a ZIP-based file for a library, and name the file if the library then fails."""
    source = random_access(path)
    try:
        with zipfile.ZipFile(source) as archive:
            _check_archive(archive, path)
        yield source
    except PotardError:
        raise
    except Exception as error:  # On a damaged file, the libraries raise anything.
        raise PotardError(f"{path}: a locked or damaged {kind} ({error}).") from error


def _check_archive(archive: zipfile.ZipFile, path: Path) -> None:
    # The sizes can be believed: zipfile reads no further than a member declares.
    members = archive.infolist()
    size = sum(member.file_size for member in members)
    _check_ratio(size, path.stat().st_size, path)
    if size > _MAX_ARCHIVE_BYTES:
        raise PotardError(f"{path} unpacks to over {_MAX_ARCHIVE_BYTES // 10**9} GB. Split it.")
    parts = [member for member in members if member.filename.endswith((".xml", ".rels"))]
    check_size(sum(part.file_size for part in parts), path)
    for part in parts:
        with archive.open(part) as file:
            if b"<!DOCTYPE" in file.read(4096):
                raise PotardError(f"{path} has a DOCTYPE, which could define XML entities.")


def _check_ratio(unpacked: int, stored: int, path: Path) -> None:
    if unpacked > max(_HARMLESS_BYTES, _MAX_RATIO * stored):
        raise PotardError(f"{path} unpacks to over {_MAX_RATIO} times its size.")


class _Unpacking(io.RawIOBase):
    def __init__(self, path: Path, stored: IO[bytes], progress: Progress) -> None:
        self._path, self._stored, self._progress = path, stored, progress
        unpack = _UNPACKERS.get(path.suffix.lower())
        self._content = unpack(stored) if unpack else stored
        self._size = path.stat().st_size
        self._count = 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        count: int = self._content.readinto(memoryview(buffer)[:_CHUNK])  # type: ignore[union-attr]
        self._count += count
        if self._size:  # A pipe has neither a size nor a position.
            _check_ratio(self._count, self._stored.tell(), self._path)
            done = self._stored.tell() // _CHUNK
            total = self._size // _CHUNK + 1
            self._progress(f"Reading {self._path.name} (MB)", done, total)
        return count
