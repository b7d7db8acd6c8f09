"""A paper's lines, without the headers, footers and numbers of its pages."""

import re
from collections import Counter
from collections.abc import Iterator

from potard.errors import PotardError
from potard.exams.formats.paper import key_lines, marks
from potard.exams.question import MAX_CHARACTERS
from potard.text import tidy

Placed = tuple[str, str]
"""Where a line is, and its text."""

_FOOTER = re.compile(
    r"[-– ]*(?:page \d+|\d+ (?:sur|of) \d+|(?-i:FIN)|fin de l'[ée]preuve|tournez la page.*)[-– .]*"
    r"|- \d+ -",
    re.IGNORECASE,
)
_PAGE_OF = re.compile(r"age \d+ ?(?:/|sur|of) ?\d")
_PAGE_NUMBER = re.compile(r"\d{1,3}(?: ?/ ?\d{1,3})?")
_EDGE_LINES = 4
# A table of two cells: a label or a number, then its text.
_FIRST_CELL = re.compile(r"^(\**(?:[A-Za-z](?=\t[^\t]+$)|\d+(?=\t[^\t]{12})))\t")
_NEXT_CELL = re.compile(r"(?<=\S)(?:\t| {3})[ \t]{0,40}(?=[B-Hb-h][.)] \S)")


def body_lines(text: str, source: str) -> list[Placed]:
    pages = _pages(text, source)
    if len(pages) == 1:
        return pages[0]
    pages = [page for page in pages if any(line for _, line in page)]
    return [line for page in _without_margins(pages) for line in page]


def _pages(text: str, source: str) -> list[list[Placed]]:
    """A form feed ends a page. So does a footer, in text that was copied from a PDF."""
    pages: list[list[Placed]] = []
    for sheet, content in enumerate(sheets := text.split("\f"), 1):
        pages.append(page := [])
        for number, raw in enumerate(content.splitlines(), 1):
            place = f"{source}, page {sheet}" if len(sheets) > 1 else f"{source}, line {number}"
            if len(raw) > 2 * MAX_CHARACTERS:
                raise PotardError(f"{place}: a line of over {2 * MAX_CHARACTERS} characters.")
            if "\t" in raw or "   " in raw:
                page += [(place, tidy(cell)) for cell in _cells(raw)]
            else:
                page.append((place, tidy(raw)))
            if _FOOTER.fullmatch(line := page[-1][1]) or (
                _PAGE_OF.search(line) and not _is_body(line)
            ):
                page.pop()
                pages.append(page := [])
    return pages


def _cells(raw: str) -> list[str]:
    """Options may stand side by side."""
    line = _FIRST_CELL.sub(r"\1. ", raw)
    return _NEXT_CELL.split(line) if marks.OPTION.fullmatch(tidy(line)) else [line]


def _without_margins(pages: list[list[Placed]]) -> Iterator[list[Placed]]:
    """Without the lines that recur at the edges of most pages, and only there."""

    def masked(figure: re.Match[str]) -> str:
        return "0" if int(figure[0]) < len(pages) + 5 else figure[0]

    shapes = [[re.sub(r"\d{1,4}", masked, line) for _, line in page] for page in pages]
    edges = [[_edge(page, ranks) for ranks in _both_ways(len(page))] for page in pages]
    everywhere = Counter(shape for page in shapes for shape in page)
    at_edges = Counter(
        s[n] for s, (top, end) in zip(shapes, edges, strict=True) for n in {*top, *end}
    )
    for page, shape, both in zip(pages, shapes, edges, strict=True):
        margins = set()
        for ranks in both:
            for n in ranks:
                recurs = at_edges[shape[n]] == everywhere[shape[n]] >= max(2, len(pages) / 3)
                if not (recurs or (n == ranks[0] and _PAGE_NUMBER.fullmatch(page[n][1]))):
                    break
                margins.add(n)
        own = [n for n, (_, line) in enumerate(page) if line and n not in margins] or [0, -1]
        yield [page[n] for n in range(own[0], own[-1] + 1) if n not in margins]


def _both_ways(count: int) -> tuple[range, range]:
    return range(count), range(count - 1, -1, -1)


def _edge(page: list[Placed], inwards: range) -> list[int]:
    """The outermost lines of a page, up to the first that is plainly not a margin."""
    ranks: list[int] = []
    for n in inwards:
        if len(ranks) == _EDGE_LINES or _is_body(line := page[n][1]):
            break
        ranks += [n] if line else []
    return ranks


def _is_body(line: str) -> bool:
    line = line.lstrip("*")
    patterns = (marks.OPTION, marks.NUMBER, marks.CASE_HEADING, marks.PART_HEADING)
    is_key = key_lines.key_of(line) is not None or bool(key_lines.pairs(line))
    return is_key or line.endswith(("?", ":")) or any(mark.match(line) for mark in patterns)
