"""Streaming the records of an XML file."""

from collections.abc import Iterable, Iterator
from typing import TypeAlias

from lxml import etree

from potard.documents.packed import check_size
from potard.errors import PotardError

Element: TypeAlias = etree._Element

CHUNK = 4096
"""Small enough that nesting is refused here first, and not by libxml2 at 2,048."""

_MAX_DEPTH = 100


def records(chunks: Iterable[str | bytes], root: str, source: str) -> Iterator[Element]:
    """Each child of the root, which is dropped from memory when the next one is asked for."""
    # A Moodle file holds its pictures as text, past the size that libxml2 allows by default.
    parser = etree.XMLPullParser(
        ("start", "end"), resolve_entities=False, huge_tree=True, remove_comments=True
    )
    depth = held = 0
    try:
        for chunk in chunks:
            held += len(chunk)
            check_size(held, f"A record of {source}")
            parser.feed(chunk)
            for event, element in parser.read_events():
                if not depth:
                    _check_root(element, root, source)
                depth += 1 if event == "start" else -1
                if depth > _MAX_DEPTH:
                    raise PotardError(f"{source}: XML nested over {_MAX_DEPTH} deep.")
                if (event, depth) == ("end", 1):
                    yield element
                    held = 0
                    element.clear()
                    while element.getprevious() is not None:
                        del element.getparent()[0]
        parser.close()
    except etree.XMLSyntaxError as error:
        raise PotardError(f"{source}: bad XML ({error.msg}).") from error


def _check_root(element: Element, root: str, source: str) -> None:
    if element.getroottree().docinfo.doctype:
        raise PotardError(f"{source} has a DOCTYPE, which could define XML entities. Remove it.")
    if (name := str(element.tag).rpartition("}")[2]) != root:
        raise PotardError(f"{source}: XML that opens with <{name}>, where <{root}> was expected.")
