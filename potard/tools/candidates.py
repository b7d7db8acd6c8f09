"""The sentences of the passages that a search found, and what their words say of a query."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from potard.records import Evidence
from potard.stores.library import Passage
from potard.terms import terms
from potard.tools.sentences import split_sentences

Rarities = Mapping[str, float]
"""A text's terms, each with its inverse document frequency."""
Shares = NDArray[np.float64]

_ROOT_LETTERS = 6
_TITLE_WEIGHT = 0.7
_NAMING_SHARE = 0.5
_TERSE_CHARACTERS = 100
_HEADING_CHARACTERS = 40


@dataclass(frozen=True)
class Sentence:
    text: str
    row: int
    passage: Passage

    @cached_property
    def terms(self) -> Counter[str]:
        return Counter(terms(self.text))

    @property
    def heading(self) -> str:
        return self.passage.title.rpartition(" › ")[2]

    @property
    def in_context(self) -> str:
        """A terse sentence, such as a slide's, leaves its subject to its heading."""
        heading = self.heading[:_HEADING_CHARACTERS]
        is_terse = heading and len(self.text) < _TERSE_CHARACTERS
        return f"{heading} : {self.text}" if is_terse else self.text

    def as_evidence(self, relevance: float) -> Evidence:
        return Evidence(
            text=self.text,
            file=self.passage.file,
            page=self.passage.page,
            title=self.passage.title,
            passage=self.row,
            relevance=round(relevance, 3),
        )


class _Holders:
    """Which of some texts hold each term."""

    def __init__(self, texts: Sequence[Iterable[str]]) -> None:
        self._size = len(texts)
        self._by_root: dict[str, list[tuple[str, int]]] = defaultdict(list)
        for rank, text in enumerate(texts):
            for term in text:
                self._by_root[term[:_ROOT_LETTERS]].append((term, rank))

    def of(self, query: Rarities) -> NDArray[np.bool_]:
        """A row a term, and a column a text."""
        held = np.zeros((len(query), self._size), bool)
        for row, term in zip(held, query, strict=True):
            alike = self._by_root.get(term[:_ROOT_LETTERS], ())
            row[[n for own, n in alike if _are_akin(own, term)]] = True
        return held


class Candidates:
    """The same words under two headings say two things, and are both kept."""

    def __init__(self, passages: Mapping[int, Passage]) -> None:
        found: dict[str, Sentence] = {}
        for row, passage in passages.items():
            for text in split_sentences(passage.text):
                sentence = Sentence(text, row, passage)
                found.setdefault(sentence.in_context, sentence)
        self.sentences = list(found.values())
        self._rows = np.array([sentence.row for sentence in self.sentences])
        self._texts = _Holders([sentence.terms for sentence in self.sentences])
        title_terms = {row: set(terms(passage.title)) for row, passage in passages.items()}
        self._titles = _Holders([title_terms[sentence.row] for sentence in self.sentences])

    def coverage(self, query: Rarities) -> Shares:
        """How much of a query each sentence holds, or for less its title."""
        held = np.maximum(self._texts.of(query), _TITLE_WEIGHT * self._titles.of(query))
        return _shares(query, held)

    def off_topic(self, topic: Rarities, claims: Sequence[Rarities]) -> NDArray[np.bool_]:
        """For each claim, the sentences that are about something else.

        That can be told only where a heading names the topic, and what stands under it speaks of
        a claim. They are then those whose passage lacks that name, unless the claim names their
        own title.
        """
        nothing = np.zeros((len(claims), len(self.sentences)), bool)
        titled = self._titles.of(topic)
        if (shares := _shares(topic, titled)).max() < _NAMING_SHARE:
            return nothing
        held = (titled | self._texts.of(topic))[titled[:, shares.argmax()]]
        is_about = np.all([np.isin(self._rows, self._rows[row]) for row in held], axis=0)
        spoken = (_shares(claim, self._texts.of(claim))[is_about].max() for claim in claims)
        if max(spoken) < _NAMING_SHARE:
            return nothing
        return np.array([~is_about & ~self._titles.of(claim).any(0) for claim in claims])


def _are_akin(one: str, other: str) -> bool:
    """Of two stems with one root: the stemmer parts "néphrotoxique" from "néphrotoxicité"."""
    return one.startswith(other[:-1]) or other.startswith(one[:-1])


def _shares(query: Rarities, held: NDArray[Any]) -> Shares:
    """The share of a query's terms that each text holds, weighted by rarity."""
    rarities = np.fromiter(query.values(), float)
    shares: Shares = np.round(rarities @ held / (rarities.sum() or 1), 6)
    return shares
