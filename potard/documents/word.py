"""The paragraphs of a Word document, with the numbers and letters that Word adds to lists."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from docx2python import docx2python
from docx2python.depth_collector import Par

from potard.documents.blocks import PICTURE, Block
from potard.documents.html import html_blocks
from potard.documents.packed import zipped
from potard.documents.word_xml import W, simplified

# Word notes where its own layout broke the pages. Other programs keep only the typed breaks.
_RENDERED_BREAK = f".//{W}lastRenderedPageBreak"
_TYPED_BREAK = f".//{W}br[@{W}type='page']"
# How docx2python writes what is not text.
_PICTURE = re.compile(r"----media/.*----")
_ASIDE = re.compile(r"----(?:Image alt text|footnote|endnote).*", re.DOTALL)
_LIST_MARK = re.compile(r"^\t*(?:--|(\w+\)))\t")


def word_blocks(path: Path) -> list[Block]:
    with (
        zipped(path, "Word document") as source,
        docx2python(simplified(source), html=True, duplicate_merged_cells=False) as document,
    ):
        rows = [row for table in document.body_pars for row in table]
        notes = [row for table in document.footnotes_pars for row in table]
        paragraphs = [paragraph for row in rows for cell in row for paragraph in cell]
        is_rendered = any(_count(paragraph, _RENDERED_BREAK) for paragraph in paragraphs)
        page_break = _RENDERED_BREAK if is_rendered else _TYPED_BREAK
        blocks = list(_paged(rows, page_break))
        if not any(_count(paragraph, page_break) for paragraph in paragraphs):
            blocks = [replace(block, page=None) for block in blocks]
        return blocks + [replace(b, page=None) for b in _paged(notes, _TYPED_BREAK) if b.text]


def _paged(rows: list[list[list[Par]]], page_break: str) -> Iterator[Block]:
    page = 1
    for row in rows:
        # Cells of one paragraph make a line. Longer ones are only a way to lay out a page.
        is_line = all(len(cell) <= 1 for cell in row)
        paragraphs = [paragraph for cell in row for paragraph in cell]
        for line in [paragraphs] if is_line else [[paragraph] for paragraph in paragraphs]:
            breaks = max((_count(paragraph, page_break) for paragraph in line), default=0)
            own = page + breaks * any(_opens_with(paragraph, page_break) for paragraph in line)
            page += breaks
            for block in html_blocks(_row_markup(line)) or [Block("")]:
                yield replace(block, page=own)


def _count(paragraph: Par, page_break: str) -> int:
    return 0 if paragraph.elem is None else len(paragraph.elem.findall(page_break))


def _opens_with(paragraph: Par, page_break: str) -> bool:
    if paragraph.elem is None or (found := paragraph.elem.find(page_break)) is None:
        return False
    return next(e for e in paragraph.elem.iter() if e is found or e.tag == f"{W}t") is found


def _row_markup(line: list[Par]) -> str:
    # Word's tabs lay out a paper's options and grids, as cells do.
    cells = [cell for paragraph in line for cell in _markup(paragraph).split("\t")]
    return "<td>".join(["<table><tr>", *cells]) if cells[1:] else "".join(cells)


def _markup(paragraph: Par) -> str:
    runs = (run for run in paragraph.run_strings if not _ASIDE.fullmatch(run))
    markup = "".join(PICTURE if _PICTURE.fullmatch(run) else run for run in runs)
    return (
        _LIST_MARK.sub(lambda mark: f"{mark[1] or '-'} ", markup).lstrip("\t").replace("\n", "<br>")
    )
