"""Plain text, as people save it."""

import io
from collections.abc import Iterator
from math import inf
from pathlib import Path

from charset_normalizer import from_bytes

from potard.documents.packed import MAX_BYTES, check_size, open_bytes, read_bytes
from potard.errors import PotardError
from potard.progress import Progress, silent
from potard.text import plain_line_ends

_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
_STREAMED_BYTES = 20_000_000


def read_text(path: Path) -> str:
    return decode(read_bytes(path), str(path))


def decode(data: bytes, source: str) -> str:
    """Text saved as UTF-8, UTF-16 or Windows-1252, with its line ends made `\\n`."""
    check_size(len(data), source)
    # By rank, and not by the library's guess, which takes some valid UTF-8 for Windows-1252.
    matches = from_bytes(data, cp_isolation=_ENCODINGS, threshold=inf, preemptive_behaviour=False)
    match = min(matches, key=lambda match: _ENCODINGS.index(match.encoding), default=None)
    if match is None or 20 * (text := str(match)).count("\0") > len(text):
        raise PotardError(f"{source} is not text in UTF-8, UTF-16 or Windows-1252.")
    if match.encoding == "cp1252" and "Ã©" in text:
        raise PotardError(f"{source} mixes UTF-8 and another encoding. Save it again as UTF-8.")
    return plain_line_ends(text.replace("\0", ""))


def read_lines(path: Path, progress: Progress = silent) -> Iterator[str]:
    """The lines of a file that may be too large to hold."""
    with open_bytes(path) as file:
        opening = file.read(_STREAMED_BYTES + 1)
    if len(opening) <= _STREAMED_BYTES:
        yield from io.StringIO(decode(opening, str(path)))
        return
    with open_bytes(path, progress) as file:
        text = io.TextIOWrapper(file, encoding="utf-8-sig")
        try:
            for line in iter(lambda: text.readline(MAX_BYTES + 1), ""):
                check_size(len(line), f"A line of {path}")
                yield line
        except UnicodeDecodeError as error:
            raise PotardError(
                f"{path}: text of over {_STREAMED_BYTES // 10**6} MB must be saved as UTF-8."
            ) from error
