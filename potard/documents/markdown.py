"""Markdown's headings. The rest stays as it was typed."""

import re
from collections.abc import Iterator

from potard.documents.blocks import Block

_HEADING = re.compile(r"^(#{1,6})[ \t]+(.+)$", re.MULTILINE)


def markdown_blocks(text: str) -> Iterator[Block]:
    opening, *parts = _HEADING.split(text)
    yield Block(opening)
    for marks, heading, body in zip(parts[::3], parts[1::3], parts[2::3], strict=True):
        yield Block(heading.strip(" #"), level=len(marks))
        yield Block(body)
