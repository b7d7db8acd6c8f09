"""Sentences with their drugs and interactions, in the XML of the DDI-2013 corpus."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from lxml import etree
from more_itertools import sliced

from potard.documents.plain import read_text
from potard.documents.xml import CHUNK, Element, records
from potard.errors import PotardError
from potard.tools.interactions import KINDS, Span


@dataclass(frozen=True)
class Sentence:
    group: str
    """Its document."""
    text: str
    mentions: list[Span]
    relations: list[tuple[int, int, str]]
    """The ranks of two mentions that interact, and how."""


def read_corpus(path: Path) -> list[Sentence]:
    """Of a file, or of every XML file under a folder."""
    files = (
        sorted(p for p in path.rglob("*") if p.suffix.lower() == ".xml")
        if path.is_dir()
        else [path]
    )
    sentences = [sentence for file in files for sentence in _sentences(file)]
    if not sentences:
        raise PotardError(f"{path} holds no sentence in the XML form of DDI-2013.")
    return sentences


def _sentences(file: Path) -> Iterator[Sentence]:
    for element in records(sliced(read_text(file), CHUNK), "document", str(file)):
        try:
            yield _sentence(element, file.stem)
        except (LookupError, ValueError):
            raise PotardError(
                f"{file}, line {element.sourceline}: a sentence needs a text, entities with a "
                f"charOffset, and pairs of them with a type among {', '.join(KINDS[1:])}."
            ) from None


def _sentence(element: Element, file: str) -> Sentence:
    spans = {}
    for entity in element.iter("entity"):
        # A mention in several pieces stands at its first. Ends are inclusive.
        start, end = map(int, re.findall(r"\d+", entity.attrib["charOffset"])[:2])
        spans[entity.attrib["id"]] = (start, end + 1)
    ranks = {name: rank for rank, name in enumerate(sorted(spans, key=spans.__getitem__))}
    relations = []
    for pair in element.iter("pair"):
        if pair.get("ddi", "").lower() == "true":
            first, second = sorted(ranks[pair.attrib[end]] for end in ("e1", "e2"))
            kind = pair.get("type", "int").lower().replace("advice", "advise")
            relations.append((first, second, KINDS[KINDS.index(kind)]))
    document = element.get("id", "").rpartition(".")[0] or file
    return Sentence(document, element.attrib["text"], sorted(spans.values()), relations)


def write_corpus(sentences: Iterable[Sentence]) -> bytes:
    root = etree.Element("document")
    for number, sentence in enumerate(sentences):
        own = etree.SubElement(
            root, "sentence", id=f"{sentence.group}.r{number}", text=sentence.text
        )
        for rank, (start, end) in enumerate(sentence.mentions):
            etree.SubElement(own, "entity", id=f"e{rank}", charOffset=f"{start}-{end - 1}")
        for first, second, kind in sentence.relations:
            etree.SubElement(own, "pair", e1=f"e{first}", e2=f"e{second}", ddi="true", type=kind)
    return bytes(etree.tostring(root, encoding="utf-8", pretty_print=True))
