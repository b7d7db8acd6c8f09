"""Reading each kind of document as a stream of sections."""

import json
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path

from more_itertools import constrained_batches

from potard.documents.blocks import Section, sections
from potard.documents.markdown import markdown_blocks
from potard.documents.packed import unpacked_name
from potard.documents.pdf.layout import pdf_blocks
from potard.documents.plain import read_lines, read_text
from potard.errors import PotardError
from potard.progress import Progress, silent

DUMP = ".xml"
KINDS = (".pdf", ".docx", ".pptx", ".html", ".htm", ".md", ".markdown", ".txt", ".jsonl", DUMP)
READER_VERSIONS = {".pdf": "-2"}
"""Part of a file's digest, so that it is read again once its reader does better."""

_TEXT_CHARACTERS = 200_000


def kind_of(path: Path) -> str:
    suffix = unpacked_name(path).suffix.lower()
    return DUMP if suffix.startswith(".xml-p") else suffix  # Wikipedia's dumps come in parts.


def documents_in(roots: Iterable[Path], skipped: list[str]) -> Iterator[Path]:
    """Files, and those in folders. One of another kind is added to `skipped`."""
    for root in roots:
        if not root.is_dir():
            yield root
            continue
        for path in sorted(root.rglob("*")):
            is_hidden = any(part.startswith((".", "~$")) for part in path.relative_to(root).parts)
            if is_hidden or not path.is_file():
                continue
            if kind_of(path) in KINDS:
                yield path.resolve()
            else:
                skipped.append(str(path))


def read_sections(
    path: Path, categories: Collection[str] = (), progress: Progress = silent
) -> Iterator[Section]:
    """A file's pages, headed sections or records, not yet cut to size."""
    name = unpacked_name(path).stem.replace("_", " ")
    match kind_of(path):
        case ".txt":
            return _text(path, name, progress)
        case ".jsonl":
            return _json_lines(path, progress)
        case ".md" | ".markdown":
            return sections(markdown_blocks(read_text(path)), name)
        case ".pdf":
            return sections(pdf_blocks(path), name)
        case ".html" | ".htm":
            from potard.documents.html import html_blocks

            return sections(html_blocks(read_text(path)), name)
        case ".docx":
            from potard.documents.word import word_blocks

            return sections(word_blocks(path), name)
        case ".pptx":
            from potard.documents.slides import slide_sections

            return slide_sections(path, name)
        case ".xml":
            from potard.documents.wiki_dump import dump_sections

            return dump_sections(path, categories, progress)
    raise PotardError(f"{path}: not a kind of document that Potard reads ({' '.join(KINDS)}).")


def _text(path: Path, name: str, progress: Progress) -> Iterator[Section]:
    """Form feeds, if there are any, part the pages."""
    page = None
    for lines in constrained_batches(read_lines(path, progress), _TEXT_CHARACTERS, strict=False):
        *ended, rest = "".join(lines).split("\f")
        for text in ended:
            yield Section(page or 1, name, text)
            page = (page or 1) + 1
        yield Section(page, name, rest)


def _json_lines(path: Path, progress: Progress) -> Iterator[Section]:
    for number, line in enumerate(read_lines(path, progress), 1):
        if not line.strip():
            continue
        try:
            record = {name.strip().lower(): value for name, value in json.loads(line).items()}
        except (ValueError, AttributeError, RecursionError):
            record = {}
        if not isinstance(text := record.get("text"), str):
            raise PotardError(f'{path}, line {number}: expected a JSON object with a "text".')
        yield Section(page_number(record.get("page")), str(record.get("title") or ""), text)


def page_number(value: object) -> int | None:
    return value if isinstance(value, int) and 0 <= value < 10**9 else None
