"""Finding evidence in two stages: passages, then their best sentences."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from potard.config import RetrievalSettings
from potard.records import Dropped, Evidence, Retrieval
from potard.stores.library import Library, Passage
from potard.stores.terms import terms
from potard.stores.vectors import VectorIndex
from potard.tools.embedding.embedder import Embedder
from potard.tools.embedding.static import StaticEmbedder
from potard.tools.sentences import split_sentences

_FUSION_RANK = 10
_TITLE_WEIGHT = 0.7
_DROPPED_SHOWN = 5


@dataclass(frozen=True)
class Query:
    topic: str
    option: str = ""

    @property
    def text(self) -> str:
        return f"{self.topic} {self.option}".strip()


@dataclass(frozen=True)
class _Sentence:
    text: str
    row: int
    passage: Passage

    @cached_property
    def terms(self) -> Counter[str]:
        return Counter(terms(self.text))

    @cached_property
    def title_terms(self) -> set[str]:
        return set(terms(self.passage.title))


class Retriever:
    def __init__(
        self,
        library: Library,
        vectors: VectorIndex,
        embedder: Embedder,
        static: StaticEmbedder | None,
        settings: RetrievalSettings,
    ) -> None:
        self._library = library
        self._vectors = vectors
        self._embedder = embedder
        self._static = static
        self._settings = settings

    def search(self, queries: Sequence[Query], floor: float) -> list[Retrieval]:
        """Evidence for each query. The queries go through each model as one batch."""
        texts = [query.text for query in queries]
        meanings = self._embedder.embed_queries(texts)
        coarse = self._static.embed(texts) if self._static else meanings
        nearest = self._vectors.search(coarse, self._settings.passages)
        shortlists = [self._shortlist(*pair) for pair in zip(queries, nearest, strict=True)]

        distinct = list(dict.fromkeys(s.text for shortlist in shortlists for s, _ in shortlist))
        vectors = dict(zip(distinct, self._embedder.embed(distinct), strict=True))
        retrievals = []
        for text, meaning, shortlist in zip(texts, meanings, shortlists, strict=True):
            ranked = [
                (sentence, self._relevance(float(meaning @ vectors[sentence.text]), coverage))
                for sentence, coverage in shortlist
            ]
            retrievals.append(self._select(text, sorted(ranked, key=lambda pair: -pair[1]), floor))
        return retrievals

    def _relevance(self, cosine: float, coverage: float) -> float:
        return (cosine + coverage) / 2 if self._settings.lexical else cosine

    def _passages(self, query: Query, nearest: list[int]) -> dict[int, Passage]:
        """Reciprocal rank fusion of the nearest vectors and the best by BM25."""
        limit = self._settings.passages
        lexical = self._library.search(terms(query.text), limit) if self._settings.lexical else []
        fused: dict[int, float] = defaultdict(float)
        for ranking in (lexical, nearest):
            for rank, row in enumerate(ranking):
                fused[row] += 1 / (_FUSION_RANK + rank)
        return self._library.passages(sorted(fused, key=lambda row: -fused[row]))

    def _shortlist(self, query: Query, nearest: list[int]) -> list[tuple[_Sentence, float]]:
        """The sentences worth the embedder's time, with how much of the query each covers."""
        sentences: dict[str, _Sentence] = {}
        for row, passage in self._passages(query, nearest).items():
            for text in split_sentences(passage.text):
                sentences.setdefault(text, _Sentence(text, row, passage))
        parts = [self._library.rarities(terms(part)) for part in (query.topic, query.option)]
        covered = [(sentence, _coverage(sentence, parts)) for sentence in sentences.values()]
        covered.sort(key=lambda pair: -pair[1])
        return covered[: self._settings.shortlist or None]

    def _select(self, query: str, ranked: list[tuple[_Sentence, float]], floor: float) -> Retrieval:
        kept: list[_Sentence] = []
        retrieval = Retrieval(query=query)
        for sentence, relevance in ranked:
            if len(retrieval.dropped) >= _DROPPED_SHOWN and len(kept) == self._settings.sentences:
                break
            passage = sentence.passage
            evidence = Evidence(
                text=sentence.text,
                file=passage.file,
                page=passage.page,
                title=passage.title,
                passage=sentence.row,
                relevance=round(relevance, 3),
            )
            if reason := self._objection(sentence, relevance, kept, floor):
                if len(retrieval.dropped) < _DROPPED_SHOWN:
                    retrieval.dropped.append(Dropped(evidence=evidence, reason=reason))
            else:
                kept.append(sentence)
                retrieval.kept.append(evidence)
        return retrieval

    def _objection(
        self, sentence: _Sentence, relevance: float, kept: list[_Sentence], floor: float
    ) -> str | None:
        if relevance < floor:
            return f"under the relevance floor of {floor}"
        if len(kept) == self._settings.sentences:
            return f"not among the best {len(kept)}"
        if any(self._likeness(sentence, other) >= self._settings.duplicate for other in kept):
            return "a near-duplicate of better evidence"
        return None

    def _likeness(self, one: _Sentence, other: _Sentence) -> float:
        """The cosine of two sentences' TF-IDF vectors."""
        rarities = self._library.rarities(one.terms | other.terms)
        a, b = ([s.terms[term] * rarity for term, rarity in rarities.items()] for s in (one, other))
        return sum(x * y for x, y in zip(a, b, strict=True)) / (
            math.hypot(*a) * math.hypot(*b) or 1
        )


def _coverage(sentence: _Sentence, parts: list[dict[str, float]]) -> float:
    """The share of the topic's and of the option's terms in a sentence, weighted by rarity."""

    def presence(term: str) -> float:
        return 1 if term in sentence.terms else _TITLE_WEIGHT * (term in sentence.title_terms)

    shares = [
        sum(rarity * presence(term) for term, rarity in part.items()) / sum(part.values())
        for part in parts
        if part
    ]
    # A sentence that links topic and option says more than one that is all about either.
    return (sum(shares) / len(shares) + min(shares)) / 2 if shares else 0
