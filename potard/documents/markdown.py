"""Markdown's headings. The rest stays as it was typed."""

import re
from collections.abc import Iterator

from potard.documents.blocks import Block

_HEADING = re.compile(r"(#{1,6})[ \t\xa0]+(.+)")


def markdown_blocks(text: str) -> Iterator[Block]:
    is_code = False
    paragraph = list[str]()
    for line in text.split("\n"):
        is_code ^= line.startswith(("```", "~~~"))
        if not is_code and (heading := _HEADING.fullmatch(line)):
            yield Block("\n".join(paragraph))
            yield Block(re.sub(r" #+$", "", heading[2].strip()), level=len(heading[1]))
            paragraph = []
        else:
            paragraph.append(line)
    yield Block("\n".join(paragraph))
