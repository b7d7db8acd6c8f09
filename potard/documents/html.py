"""The text of HTML."""

import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import count
from string import ascii_lowercase, ascii_uppercase

from lxml import etree

from potard.documents.blocks import PICTURE, Block, shown
from potard.documents.exponents import raised
from potard.text import tidy

_HIDDEN = {"title", "script", "style", "template", "noscript", "nav", "svg", "select", "annotation"}
_CELLS = {"td", "th"}
_LISTS = {"ol", "ul"}
_COUNTERS: dict[str, Iterable[str]] = {"": "", "a": ascii_lowercase, "A": ascii_uppercase}
_STRONG = {"b", "strong", "u", "mark"}
_HEADINGS = {f"h{level}": level for level in range(1, 7)}
_BLOCKS = {
    *_HEADINGS,
    *("p", "div", "li", "dt", "dd", "pre", "blockquote", "caption", "figcaption", "hr", "br"),
    *("table", "section", "article", "header", "footer", "aside", "details", "summary", "body"),
}
_TAG = re.compile(rf"</?(?:{'|'.join({*_BLOCKS, *_STRONG})}|i|em|su[bp]|span|img|a)\b[^<>]*>", re.I)


def has_tags(text: str) -> bool:
    return _TAG.search(text) is not None


def html_blocks(markup: str) -> list[Block]:
    # With a target, lxml builds no tree: no depth of nesting can exhaust the stack.
    parser = etree.HTMLParser(target=_Reader(), huge_tree=True)
    parser.feed(markup or " ")
    blocks: list[Block] = parser.close()
    return blocks


def html_text(markup: str) -> str:
    """A field of a question bank."""
    if "<" not in markup and "&" not in markup:
        return " ".join(markup.split())
    return tidy(shown("\n".join(block.text for block in html_blocks(markup))))


class _Reader:
    def __init__(self) -> None:
        self._blocks: list[Block] = []
        self._pieces: list[str] = []
        self._strong_characters = self._cells = 0
        self._lists: list[Iterator[str]] = []
        self._label = ""
        self._open: list[str | None] = []
        self._depths = dict.fromkeys(["hidden", "strong", "sup", "pre", "cell", "heading", None], 0)

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        if tag in _CELLS:
            self._pieces.append("\t" if self._cells else "")
            self._cells += 1
        elif tag == "img" and not self._depths["hidden"]:
            self._pieces.append(PICTURE)
        elif tag in _BLOCKS or tag == "tr":
            self._part(tag, level=0)
        self._count_item(tag, attributes)
        self._open.append(_effect(tag, attributes))
        self._depths[self._open[-1]] += 1

    def _count_item(self, tag: str, attributes: Mapping[str, str]) -> None:
        """An option such as "1+2" needs the numbers that a browser would add."""
        if tag in _LISTS:
            style = attributes.get("type", "1") if tag == "ol" else ""
            self._lists.append(iter(_COUNTERS.get(style, map(str, count(1)))))
        elif tag == "li" and self._lists and (label := next(self._lists[-1], "")):
            self._label = f"{label}. "

    def end(self, tag: str) -> None:
        if tag in _LISTS:
            self._lists.pop()
        self._depths[self._open.pop()] -= 1
        if tag in _BLOCKS or tag == "tr":
            self._part(tag, _HEADINGS.get(tag, 0))

    def data(self, text: str) -> None:
        if not self._depths["hidden"]:
            text = text if self._depths["pre"] else re.sub(r"[ \t\r\n]+", " ", text)
            if self._label and text.strip():
                text = self._label + text.lstrip()
                self._label = ""
            self._pieces.append(raised(text) if self._depths["sup"] else text)
            if self._depths["strong"]:
                self._strong_characters += len(text.strip())
            elif any(map(str.isalnum, text)):  # An option's label may be left out of the bold.
                self._strong_characters = 0

    def close(self) -> list[Block]:
        self._part("tr", level=0)
        return self._blocks

    def _part(self, tag: str, level: int) -> None:
        is_in_heading = self._depths["heading"] and tag not in _HEADINGS
        if is_in_heading or (self._depths["cell"] and tag != "tr"):
            self._pieces.append(" ")
            return
        if text := "\t".join(cell.strip() for cell in "".join(self._pieces).split("\t")).rstrip():
            strong = self._strong_characters >= max(0.7 * (len(text) - 4), 1)
            self._blocks.append(Block(text, level=level, strong=strong))
        self._pieces, self._strong_characters, self._cells = [], 0, 0


def _effect(tag: str, attributes: Mapping[str, str]) -> str | None:
    if tag in _HIDDEN or attributes.get("hidden") in {"", "hidden"}:
        return "hidden"
    if tag in _STRONG or "background-color" in attributes.get("style", ""):
        return "strong"
    if tag in _HEADINGS:
        return "heading"
    return "cell" if tag in _CELLS else tag if tag in {"sup", "pre"} else None
