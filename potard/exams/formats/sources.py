"""Telling a file's format from its content, and handing it to that format's reader."""

import re
import zipfile
from collections.abc import Iterable, Iterator
from pathlib import Path

from potard.documents.blocks import Block, no_text, shown
from potard.documents.html import html_blocks
from potard.documents.packed import read_bytes, unpacked_name, zipped
from potard.documents.plain import decode
from potard.documents.records import is_json
from potard.documents.rows import cleaned
from potard.errors import PotardError
from potard.exams.formats import aiken, amc, anki, gift, moodle, paper, structured, table
from potard.exams.formats.entry import Item
from potard.exams.question import Skipped
from potard.text import plain_line_ends

_FENCE = re.compile(r"(?m)```(?<!.```)\w*[ \t]*$")  # Around text copied from a chat.
_XML = re.compile(r"\s*<(?:\?xml|quiz\b|!DOCTYPE quiz)")
_HTML = re.compile(r"(?i)\s*<(?:!doctype html|html)")
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"


def file_items(path: Path) -> Iterator[Item]:
    content = read_bytes(path)
    match _container(path, content):
        case "workbook":
            return _workbook_items(path)
        case "deck":
            return anki.entries(path)
        case kind:
            is_table = unpacked_name(path).suffix.lower() in {".csv", ".tsv"}
            return text_items(_text(path, content, kind), str(path), is_named_table=is_table)


def file_text(path: Path) -> str:
    """Any file as lines of text."""
    content = read_bytes(path)
    return _text(path, content, _container(path, content))


def text_items(text: str, source: str, *, is_named_table: bool = False) -> Iterator[Item]:
    text = _FENCE.sub("", plain_line_ends(text))
    if is_json(text):
        return structured.entries(text, source)
    if _XML.match(text):
        return moodle.entries(text, source)
    if rows := table.entries(text, source, is_named_table=is_named_table):
        return rows
    if aiken.recognises(text):
        return aiken.entries(text, source)
    lettered = paper.lettered_runs(text)
    if gift.has_titles(text) or (gift.has_answers(text) and not lettered):
        return gift.entries(text, source)
    if amc.recognises(text, lettered):
        return amc.entries(text, source)
    if is_named_table and not lettered:
        raise table.no_table(source)
    return paper.entries(text, source)


def _container(path: Path, content: bytes) -> str | None:
    if content.startswith(_OLD_OFFICE):
        raise PotardError(
            f"{path} is locked, or in an old Office format. Save it as .docx or .xlsx, unlocked."
        )
    if not content.startswith(b"PK\3\4"):
        return "pdf" if content.startswith(b"%PDF-") else None
    with zipped(path, "file") as source, zipfile.ZipFile(source) as archive:
        names = archive.namelist()
    for prefix, kind in {"word/": "word", "xl/": "workbook", "collection.anki": "deck"}.items():
        if any(name.startswith(prefix) for name in names):
            return kind
    raise PotardError(f"{path} is not a kind of exam that Potard reads. Save it as .docx or .xlsx.")


def _text(path: Path, content: bytes, container: str | None) -> str:
    match container:
        case "pdf":
            from potard.documents.pdf.process import pdf_pages

            pages = ("\n".join(line.text for line in page) for page in pdf_pages(path))
            if not (text := "\f".join([*pages, ""])).strip():
                raise no_text(path)
            return text
        case "word":
            from potard.documents.word import word_blocks

            return _as_paper(word_blocks(path))
        case "workbook":
            from potard.documents.sheets import read_sheets

            sheets = read_sheets(path).values()
            return "\n".join("\t".join(cells) for rows in sheets for _, cells in rows)
    text = decode(content, str(path))
    return _as_paper(html_blocks(text)) if _HTML.match(text) else text


def _as_paper(blocks: Iterable[Block]) -> str:
    """In Markdown's marks. Blocks hold no headers or footers, so their pages do not matter."""
    lines = []
    for block in blocks:
        text = shown(block.text)
        is_bold = block.strong and "\t" not in text[4:]
        lines.append(f"# {text}" if block.level else f"**{text}**" if is_bold else text)
    return "\n".join(lines)


def _workbook_items(path: Path) -> Iterator[Item]:
    from potard.documents.sheets import read_sheets

    sheets = {name: list(cleaned(rows)) for name, rows in read_sheets(path).items() if rows}
    places = {name: f"{path}, sheet {name}" if len(sheets) > 1 else str(path) for name in sheets}
    found = {name: table.row_entries(sheets[name], f"{places[name]}, row") for name in sheets}
    if not any(found.values()):
        raise table.no_table(str(path))
    for name, items in found.items():
        yield from items or [Skipped.of(places[name], "no table of questions", name)]
