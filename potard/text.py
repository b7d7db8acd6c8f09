"""Reading and comparing text as people type it."""

import gzip
import re
import unicodedata
import zlib
from io import BufferedIOBase
from pathlib import Path

from charset_normalizer import from_bytes
from pydantic import ValidationError

from potard.errors import PotardError

MAX_TEXT_BYTES = 200_000_000
READ_ERRORS = (OSError, EOFError, zlib.error)

_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
_ACCENTS = re.compile("[\u0300-\u036f]")


def open_bytes(path: Path) -> BufferedIOBase:
    """Open a file, unpacking it if it is gzipped."""
    return gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb")


def read_text(path: Path) -> str:
    """The text of a file, which may be gzipped."""
    try:
        with open_bytes(path) as file:
            return decode(file.read(MAX_TEXT_BYTES + 1), str(path))
    except READ_ERRORS as error:
        raise PotardError(f"{path}: {getattr(error, 'strerror', None) or error}.") from error


def decode(data: bytes, source: str) -> str:
    """Text saved as UTF-8, UTF-16 or Windows-1252, with its line ends made `\\n`."""
    if len(data) > MAX_TEXT_BYTES:
        raise PotardError(f"{source} holds over {MAX_TEXT_BYTES // 10**6} MB of text. Split it.")
    match = from_bytes(data, cp_isolation=_ENCODINGS, preemptive_behaviour=False).best()
    if match is None:
        raise PotardError(f"{source} is not text in UTF-8, UTF-16 or Windows-1252.")
    return str(match).replace("\r\n", "\n").replace("\r", "\n")


def tidy(text: str) -> str:
    """Composed accents and single plain spaces. Line breaks are kept."""
    lines = (" ".join(line.split()) for line in unicodedata.normalize("NFC", text).splitlines())
    return "\n".join(filter(None, lines))


def fold(text: str) -> str:
    """Lower case, without accents, ligatures or curly apostrophes."""
    plain = _ACCENTS.sub("", unicodedata.normalize("NFKD", text.lower()))
    return plain.replace("œ", "oe").replace("æ", "ae").replace("’", "'")


def explain(error: ValidationError) -> str:
    """A validation error in one line."""
    problems = []
    for problem in error.errors()[:3]:
        message = problem["msg"].removeprefix("Value error, ")
        if problem["type"] == "extra_forbidden":
            message = "unknown key"
        field = ".".join(map(str, problem["loc"]))
        problems.append(f"{field}: {message}" if field else message)
    return "; ".join(problems)
