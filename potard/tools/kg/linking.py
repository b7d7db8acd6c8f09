"""Finding the entities that a text names."""

import math
from dataclasses import dataclass
from functools import cached_property

from pyoxigraph import NamedNode

from potard.stores.graph.names import Name, words
from potard.terms import terms
from potard.tools.kg.source import Source

_LONGEST_NAME = 9
_MOST_WORDS = 200
_PER_SPAN = 3
_MOST_LINKS = 8


@dataclass(frozen=True)
class Link:
    """An entity, and the words of a text that may name it."""

    name: Name
    text: tuple[str, ...]
    span: range

    @cached_property
    def entity(self) -> NamedNode:
        return NamedNode(self.name.entity)

    @cached_property
    def mention(self) -> str:
        return " ".join(self.text[n] for n in self.span)

    @property
    def is_whole(self) -> bool:
        """Whether the mention is the whole name, endings aside."""
        return terms(self.mention) == terms(self.name.text)

    @cached_property
    def features(self) -> dict[str, float]:
        said = words(self.mention)
        named = words(self.name.text)
        size = len("".join(terms(self.mention)))
        return {
            "exact": said == named,
            "share of the name": min(len(said) / len(named or said), 1),
            "share of the text": size / (len("".join(terms(" ".join(self.text)))) or 1),
            "letters": math.log1p(size),
            "alias": self.name.is_alias,
            "proper": not self.name.text.islower(),
            "degree": math.log1p(self.name.degree) / 5,
        }

    @cached_property
    def promise(self) -> float:
        """A rough score, for choosing what to look into."""
        f = self.features
        fit = f["share of the name"] * (1 + f["exact"]) * f["letters"] / 4
        return fit + 0.3 * f["proper"] + 0.2 * min(f["degree"], 1) - 0.1 * f["alias"]

    def overlaps(self, other: "Link") -> bool:
        return not set(self.span).isdisjoint(other.span)


def find_links(source: Source, text: str) -> list[Link]:
    """Every entity that a run of words may name, by its best mention, the most promising first."""
    said = tuple(words(text)[:_MOST_WORDS])
    is_telling = [bool(terms(word)) for word in said]
    spans = [
        range(start, stop)
        for start in range(len(said))
        for stop in range(start + 1, min(start + _LONGEST_NAME, len(said)) + 1)
        if any(is_telling[start:stop])
    ]
    if source.most_searches:
        trimmed = (span for span in spans if is_telling[span[0]] and is_telling[span[-1]])
        spans = sorted(trimmed, key=lambda span: abs(len(span) - 2))[: source.most_searches]
    links = [
        Link(name, said, span)
        for span in spans
        for name in source.search(" ".join(said[n] for n in span), _PER_SPAN)
        # Small words at a mention's ends count only if they are in the name.
        if (is_telling[span[0]] and is_telling[span[-1]])
        or words(name.text) == [said[n] for n in span]
    ]
    best: dict[str, Link] = {}
    for link in sorted(links, key=lambda link: -link.promise):
        best.setdefault(link.name.entity, link)
    return list(best.values())


def likely_links(source: Source, question: str) -> list[Link]:
    return find_links(source, question)[:_MOST_LINKS]
