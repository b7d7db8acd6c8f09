"""The sentences of the passages that a search found, and what their words say of a query."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from potard.records import Evidence
from potard.stores.library import Passage
from potard.terms import terms
from potard.tools.sentences import split_sentences

Rarities = Mapping[str, float]
"""A text's terms, each with its inverse document frequency."""

# The stemmer parts "néphrotoxique" from "néphrotoxicité". Their first letters do not.
_ROOT_LETTERS = 7
_TITLE_WEIGHT = 0.7
_TERSE_CHARACTERS = 100
_HEADING_CHARACTERS = 40


@dataclass(frozen=True)
class Sentence:
    text: str
    row: int
    passage: Passage
    title_roots: frozenset[str]

    @cached_property
    def terms(self) -> Counter[str]:
        return Counter(terms(self.text))

    @cached_property
    def roots(self) -> frozenset[str]:
        return _roots(self.terms)

    @property
    def in_context(self) -> str:
        """A terse sentence, such as a slide's, leaves its subject to its heading."""
        heading = self.passage.title.rpartition(" › ")[2][:_HEADING_CHARACTERS]
        is_terse = heading and len(self.text) < _TERSE_CHARACTERS
        return f"{heading} : {self.text}" if is_terse else self.text

    def coverage(self, query: Rarities) -> float:
        """The share of a query's terms, weighted by rarity, that it or (for less) its title has."""
        titled = _share(query, self.title_roots - self.roots)
        return round(_share(query, self.roots) + _TITLE_WEIGHT * titled, 6)

    def as_evidence(self, relevance: float) -> Evidence:
        return Evidence(
            text=self.text,
            file=self.passage.file,
            page=self.passage.page,
            title=self.passage.title,
            passage=self.row,
            relevance=round(relevance, 3),
        )


def sentences_of(passages: Mapping[int, Passage]) -> list[Sentence]:
    """The same words under two headings say two things, and are both kept."""
    sentences: dict[str, Sentence] = {}
    for row, passage in passages.items():
        title_roots = _roots(terms(passage.title))
        for text in split_sentences(passage.text):
            sentence = Sentence(text, row, passage, title_roots)
            sentences.setdefault(sentence.in_context, sentence)
    return list(sentences.values())


def off_topic(sentences: Sequence[Sentence], topic: Rarities) -> set[int]:
    """Where a heading names the topic, the passages that lack that name."""
    held: dict[int, set[str]] = {}
    for sentence in sentences:
        held.setdefault(sentence.row, set(sentence.title_roots)).update(sentence.roots)
    titles = dict.fromkeys(sentence.title_roots for sentence in sentences)
    name = max(titles, key=lambda title: _share(topic, title)) & _roots(topic)
    if _share(topic, name) < 0.5:
        return set()
    return {row for row, roots in held.items() if not name <= roots}


def _roots(words: Collection[str]) -> frozenset[str]:
    return frozenset(word[:_ROOT_LETTERS] for word in words)


def _share(query: Rarities, roots: Collection[str]) -> float:
    held = sum(rarity for term, rarity in query.items() if term[:_ROOT_LETTERS] in roots)
    return held / (sum(query.values()) or 1)
