"""Reading each kind of file as a stream of sections."""

import io
import json
import re
from collections.abc import Callable, Iterator
from pathlib import Path

from potard.errors import PotardError
from potard.stores.library import Passage
from potard.text import MAX_TEXT_BYTES, READ_ERRORS, open_bytes, read_text

_HEADING = re.compile(r"^(#{1,6})[ \t]+(.+)$", re.MULTILINE)


def is_readable(path: Path) -> bool:
    return _kind(path) in _READERS


def read_sections(path: Path) -> Iterator[Passage]:
    """A file's pages, headed sections or records, not yet cut to size."""
    if not is_readable(path):
        raise PotardError(
            f"{path}: not a kind of document that Potard reads ({' '.join(_READERS)})."
        )
    try:
        yield from _READERS[_kind(path)](path)
    except READ_ERRORS as error:
        raise PotardError(f"{path}: {error}.") from error


def _kind(path: Path) -> str:
    return Path(path.name.lower().removesuffix(".gz")).suffix


def _name(path: Path) -> str:
    return re.sub(r"(?i)\.\w+(\.gz)?$", "", path.name).replace("_", " ")


def _text(path: Path) -> Iterator[Passage]:
    pages = read_text(path).split("\f")
    for number, page in enumerate(pages, 1):
        yield Passage(str(path), number if len(pages) > 1 else None, _name(path), page)


def _markdown(path: Path) -> Iterator[Passage]:
    opening, *parts = _HEADING.split(read_text(path))
    yield Passage(str(path), None, _name(path), opening)
    trail: dict[int, str] = {}
    for marks, heading, body in zip(parts[::3], parts[1::3], parts[2::3], strict=True):
        trail = {level: trail[level] for level in trail if level < len(marks)}
        trail[len(marks)] = heading.strip(" #")
        yield Passage(
            str(path), None, " › ".join(trail.values()), body if body.strip() else heading
        )


def _pdf(path: Path) -> Iterator[Passage]:
    from pypdf import PdfReader

    try:
        with open_bytes(path) as file:
            for number, page in enumerate(PdfReader(file).pages, 1):  # type: ignore[arg-type]
                yield Passage(str(path), number, _name(path), page.extract_text())
    except Exception as error:  # A damaged PDF raises anything from KeyError to pypdf's own.
        raise PotardError(f"{path}: a locked or damaged PDF ({error}).") from error


def _json_lines(path: Path) -> Iterator[Passage]:
    with open_bytes(path) as file:
        # Unlike other text, a corpus may be too large to hold, and JSON Lines is UTF-8.
        lines = io.TextIOWrapper(file, encoding="utf-8-sig")  # type: ignore[type-var]
        try:
            for number, line in enumerate(iter(lambda: lines.readline(MAX_TEXT_BYTES), ""), 1):
                if line.strip():
                    yield _record(line, path, number)
        except UnicodeDecodeError as error:
            raise PotardError(f"{path}: JSON Lines must be saved as UTF-8.") from error


def _record(line: str, path: Path, number: int) -> Passage:
    try:
        record = {name.strip().lower(): value for name, value in json.loads(line).items()}
    except (ValueError, AttributeError, RecursionError):
        record = {}
    text, page = record.get("text"), record.get("page")
    if not isinstance(text, str):
        raise PotardError(f'{path}, line {number}: expected a JSON object with a "text".')
    is_page = isinstance(page, int) and 0 <= page < 10**9
    return Passage(str(path), page if is_page else None, str(record.get("title") or ""), text)


_READERS: dict[str, Callable[[Path], Iterator[Passage]]] = {
    ".txt": _text,
    ".md": _markdown,
    ".markdown": _markdown,
    ".pdf": _pdf,
    ".jsonl": _json_lines,
}
