"""A page's lines, from the places and sizes of its characters.

PDFium's own text flattens 10³ to 103, and breaks the line after it.
"""

import math
import re
import sys
from collections.abc import Iterator
from ctypes import c_double
from functools import cache
from typing import Any, NamedTuple

from pypdfium2 import raw

from potard.documents.exponents import raised
from potard.documents.pdf.line import Line

# PDFium joins a line that ends in a hyphen to the next, even after "Gram-", and leaves this mark.
_HYPHEN = "\x02"
_LINE = re.compile(r"\S(?:[^\r\n\x02]|\x02(?=[a-zà-ÿ]{2}))*\x02?")
_MAY_BE_RAISED = re.compile(r"[\d+−–\x02-]")
# In sizes of the type beside it: an exponent's size and rise, and how far a line may go on from it.
_EXPONENT_SIZE = 0.9
_LEAST_RISE, _MOST_RISE = 0.15, 0.7
_MOST_GAP = 2


class _Glyph(NamedTuple):
    size: float
    along: float
    up: float
    """With `along`, where its baseline starts, in the direction of its own text."""
    y: float

    def is_raised_from(self, base: "_Glyph") -> bool:
        rise = (self.up - base.up) / base.size
        return self.size < _EXPONENT_SIZE * base.size and _LEAST_RISE < rise < _MOST_RISE

    def is_beside(self, last: "_Glyph") -> bool:
        size = max(self.size, last.size)
        is_level = abs(self.up - last.up) < _MOST_RISE * size
        return is_level and 0 <= self.along - last.along < _MOST_GAP * size


class Page:
    def __init__(self, page: Any) -> None:
        self._owner = page.get_textpage()
        self._page = self._owner.raw
        _, self._bottom, _, self._top = page.get_bbox()
        codes = (raw.FPDFText_GetUnicode(self._page, n) for n in range(self._owner.count_chars()))
        self._text = "".join(chr(code) if 0 < code <= sys.maxunicode else " " for code in codes)
        self._glyph = cache(self._measure)

    def lines(self) -> Iterator[Line]:
        for start, end in self._spans():
            both_ways = (range(start, end), range(end - 1, start, -1))
            letters = (
                next((n for n in way if self._text[n].isalpha()), start) for way in both_ways
            )
            first, last = map(self._glyph, letters)
            text = re.sub("[\r\n]", "", "".join(self._pieces(start, end))).replace(_HYPHEN, "-")
            yield Line(
                text.encode("utf-16", "surrogatepass").decode("utf-16", "ignore"),
                round(min(first.size, last.size), 1),
                round(self._glyph(end - 1).along - self._glyph(start).along),
                round(self._top - first.y),
                round(first.y - self._bottom),
            )

    def _spans(self) -> list[tuple[int, int]]:
        spans: list[tuple[int, int]] = []
        for line in _LINE.finditer(self._text):
            start, end = line.start(), line.start() + len(line[0].rstrip())
            if spans and self._glyph(start).is_beside(self._glyph(spans[-1][1] - 1)):
                start, _ = spans.pop()
            spans.append((start, end))
        return spans

    def _pieces(self, start: int, end: int) -> Iterator[str]:
        """A line's text, with each exponent in superscript characters."""
        text, done = self._text, start
        for sign in _MAY_BE_RAISED.finditer(text, start + 1, end):
            first = sign.start()
            base = next(n for n in range(first - 1, start - 1, -1) if not text[n].isspace())
            if first >= done and self._is_raised(first, base):
                stop = next((n for n in range(first, end) if not self._is_raised(n, base)), end)
                yield text[done:first] + raised(text[first:stop].replace(_HYPHEN, "-"))
                done = stop
        yield text[done:end]

    def _is_raised(self, position: int, base: int) -> bool:
        is_shown = not self._text[position].isspace()
        return is_shown and self._glyph(position).is_raised_from(self._glyph(base))

    def _measure(self, position: int) -> _Glyph:
        x, y, matrix = c_double(), c_double(), raw.FS_MATRIX()
        raw.FPDFText_GetCharOrigin(self._page, position, x, y)
        raw.FPDFText_GetMatrix(self._page, position, matrix)
        # Some programs set every font at size 1, and scale it by the matrix.
        size = raw.FPDFText_GetFontSize(self._page, position) * math.hypot(matrix.c, matrix.d)
        turn = math.atan2(matrix.b, matrix.a)
        along = x.value * math.cos(turn) + y.value * math.sin(turn)
        up = y.value * math.cos(turn) - x.value * math.sin(turn)
        return _Glyph(abs(size) or 1, along, up, y.value)
