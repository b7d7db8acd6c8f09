"""A PDF's lines as headings and paragraphs, without the headers and footers of its pages."""

import math
import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

from potard.documents.blocks import Block
from potard.documents.office import as_drawn
from potard.documents.pdf.line import Line
from potard.documents.pdf.margins import without_margins
from potard.documents.pdf.process import pdf_pages

_HEADING_SCALE = 1.12
_HEADING_CHARACTERS = 120
_LABEL_WORDS = 6
_FULL_CHARACTERS = 60
_FULL_SHARE = 0.85
# In sizes of its type, the room that a character takes in a table's row, and never in prose.
_SPREAD = 0.68
# Office's fonts of signs draw bullets at private codes. Before a number, a dash is its sign.
_BULLET = re.compile(r"[•●○◦▪■□➢►▶✓\uf0a7\uf0b7\uf0d8\uf0fc]\s*|[–—*o-]\s+(?!\d)")
_ITEM = re.compile(r"• |(?:\d{1,2}|[a-z]|[IVX]+)[.)] ")
_GOES_ON = re.compile(r"[a-zà-ÿµμ(%]")
_DANGLING = re.compile(
    r"(?:[,'’=<>≥≤]|\b(?:d[eu]|l[ae]|[ld]es|une?|aux?|à|e[nt]|ou|par|pour|sur|dans|avec|entre"
    r"|the|of|and|or|to|in|by|with|between))$"
)
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+(?=[A-ZÀ-Ý])|$")


def pdf_blocks(path: Path) -> Iterator[Block]:
    """A heading is told by its size alone, and may be none. So a long one is kept as text too."""
    pages = list(pdf_pages(path))
    sizes: Counter[float] = Counter()
    for line in (line for page in pages for line in page):
        sizes[line.size] += len(line.text)
    least = _HEADING_SCALE * max(sizes, key=sizes.__getitem__, default=0)
    larger = sorted((size for size in sizes if size >= least), reverse=True)
    levels = {size: level for level, size in enumerate(larger, 1)}
    paragraphs = [_paragraphs(page) for page in without_margins(pages, least)]
    _mend_page_ends(paragraphs, least)
    for number, page in enumerate(paragraphs, 1):
        for text, size, *_ in page:
            is_heading = size in levels and _may_head(text)
            if is_heading:
                yield Block(text, number, levels[size])
            if not is_heading or len(text.split()) > _LABEL_WORDS:
                yield Block(text, number)


def _may_head(text: str) -> bool:
    is_short = sum(map(str.isalpha, text)) >= 3 and len(text) <= _HEADING_CHARACTERS
    return is_short and not text.startswith("•") and not text.endswith((".", ","))


def _paragraphs(page: list[Line]) -> list[Line]:
    """Wrapped lines are joined, so that only the author's own line breaks are left."""
    full = max(_FULL_CHARACTERS, _FULL_SHARE * max((len(line.text) for line in page), default=0))
    paragraphs: list[list[Line]] = []
    for line in map(_with_plain_signs, page):
        if paragraphs and _is_wrapped(paragraphs[-1][-1], line, full):
            paragraphs[-1].append(line)
        else:
            paragraphs.append([line])
    return [own[0]._replace(text=" ".join(line.text for line in own)) for own in paragraphs]


def _with_plain_signs(line: Line) -> Line:
    bullet = _BULLET.match(line.text)
    text = f"• {line.text[bullet.end() :]}" if bullet else line.text
    return line._replace(text=as_drawn(text, None, "Symbol"))


def _is_wrapped(above: Line, below: Line, full: float) -> bool:
    if above.size != below.size or _ITEM.match(below.text) or above.text.endswith((".", ":")):
        return False
    if any(line.width > _SPREAD * line.size * len(line.text) for line in (above, below)):
        return False
    # A full line above a capital is as often a row of a table.
    is_full = len(above.text) >= full and not below.text[0].isupper()
    is_cut = is_full or _DANGLING.search(above.text.rpartition(" ")[2])
    return bool(is_cut or _GOES_ON.match(below.text))


def _mend_page_ends(pages: list[list[Line]], heading_size: float) -> None:
    """A sentence that runs over to the next page goes whole on the one where it starts."""
    for page, following in pairwise(pages):
        is_text = page and following and page[-1].size < heading_size
        if is_text and _is_wrapped(page[-1], following[0], math.inf):
            end, *rest = _SENTENCE_END.split(following[0].text, maxsplit=1)
            page[-1] = page[-1]._replace(text=f"{page[-1].text} {end}")
            following[:1] = [following[0]._replace(text=text) for text in rest if text]
