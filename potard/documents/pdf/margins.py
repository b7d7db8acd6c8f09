"""Dropping the headers and footers of a PDF's pages."""

import re
from collections import Counter
from collections.abc import Iterator

from potard.documents.pdf.line import Line

_EDGE_SHARE = 0.12
_LEAST_GAP = 1.8  # In sizes of its type. A paragraph's lines are closer.


def without_margins(pages: list[list[Line]], heading_size: float) -> Iterator[list[Line]]:
    """A margin recurs at the edges of many pages, in small type, and apart from their text.

    It is kept where it first heads a page, since it may be all that names the subject.
    """
    shapes = [
        {line: _shapes(line, number) for line in page if _is_at_edge(line, heading_size)}
        for number, page in enumerate(pages)
    ]
    counts = Counter(shape for page in shapes for shape in set().union(*page.values()))
    common = {shape for shape, count in counts.items() if count >= max(2, len(pages) / 3)}
    for number, (page, own) in enumerate(zip(pages, shapes, strict=True)):
        recurring = {line for line in own if own[line] & common}
        body = [line.above for line in page if line not in recurring]
        margins = {
            line
            for line in recurring
            if all(abs(line.above - other) > _LEAST_GAP * line.size for other in body)
            if number or line.below < line.above
        }
        yield [line for line in page if line not in margins]


def _is_at_edge(line: Line, heading_size: float) -> bool:
    is_near = min(line.above, line.below) < _EDGE_SHARE * (line.above + line.below)
    return is_near and line.size < heading_size


def _shapes(line: Line, page: int) -> set[str]:
    """Its text; and the same with each number taken for one that goes up with the pages."""
    text = line.text
    numbers = re.finditer(r"\d{1,4}", text[:200])
    return {text, *(f"{text[: n.start()]}#{int(n[0]) - page}#{text[n.end() :]}" for n in numbers)}
