"""The form that every kind of document is read into."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from potard.errors import PotardError

PICTURE = "\ufffc"
"""Stands in a block's text where the document has a picture."""

_SECTION_CHARACTERS = 100_000


@dataclass(frozen=True)
class Block:
    """A paragraph, a table row with tabs between its cells, or a heading of some `level`."""

    text: str
    page: int | None = None
    level: int = 0
    strong: bool = False
    """Whether it is in bold, highlighted or underlined, as a paper may mark its key."""


@dataclass(frozen=True)
class Section:
    page: int | None
    title: str
    text: str


def sections(blocks: Iterable[Block], name: str) -> Iterator[Section]:
    """The text of each page and heading, titled with the headings above it, or else `name`."""
    trail: dict[int, str] = {}
    held: list[Block] = []
    size = 0

    def section() -> Section:
        body = [block.text for block in held if not block.level and block.text.strip()]
        title = " › ".join(trail.values()) or name
        return Section(held[0].page, title, "\n".join(body or [held[0].text]))

    for block in blocks:
        if held and (block.level or block.page != held[0].page or size > _SECTION_CHARACTERS):
            yield section()
            held, size = [], 0
        if block.level:
            trail = {level: trail[level] for level in trail if level < block.level}
            trail[block.level] = " ".join(block.text.split())
        held.append(block)
        size += len(block.text) + 1
    if held:
        yield section()


def no_text(source: object) -> PotardError:
    return PotardError(f"{source} has no text. If it is a scan, run it through OCR first.")


def shown(text: str) -> str:
    """With a word where each picture was."""
    return text.replace(PICTURE, " [image] ")
