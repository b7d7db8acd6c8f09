"""Finding evidence in two stages: passages, then their best sentences."""

import math
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np

from potard.config import RetrievalSettings
from potard.records import Dropped, Retrieval
from potard.stores.library import Library
from potard.stores.vectors import VectorIndex, Vectors
from potard.terms import terms
from potard.tools.candidates import Candidates, Sentence, Shares
from potard.tools.embedding.embedder import Embedder
from potard.tools.embedding.static import StaticEmbedder

# Results are cached: raise this when a change here, or in what it calls, alters them.
VERSION = 2
_DROPPED_SHOWN = 3
# A long sentence holds more of any query's terms by chance, and costs every model more.
_USUAL_CHARACTERS = 80
_LENGTH_PENALTY = 0.15
_OFF_TOPIC_PENALTY = 0.6


@dataclass(frozen=True)
class Retriever:
    library: Library
    vectors: VectorIndex
    embedder: Embedder
    static: StaticEmbedder | None
    settings: RetrievalSettings

    def search(self, topic: str, claims: Sequence[str], floor: float) -> list[Retrieval]:
        """Evidence for each claim about a topic. The claims share one pool of sentences."""
        # One query per claim: a single query tends to return passages about only one of them.
        queries = [f"{topic} {claim}".strip() for claim in claims]
        with ThreadPoolExecutor(1) as beside:  # The embedder reads them while the search goes on.
            meanings = beside.submit(self.embedder.embed_queries, queries)
            coarse = self.static.embed(queries) if self.static else meanings.result()
            sentences, coverage = self._candidates(topic, claims, coarse)
            if not sentences:
                return [Retrieval(query=query) for query in queries]
            vectors = self.embedder.embed([sentence.in_context for sentence in sentences])
        cosines = meanings.result() @ vectors.T
        relevance = (cosines + coverage) / 2 if self.settings.lexical else cosines
        return [
            self._select(query, list(zip(sentences, row.tolist(), strict=True)), floor)
            for query, row in zip(queries, relevance, strict=True)
        ]

    def _candidates(
        self, topic: str, claims: Sequence[str], queries: Vectors
    ) -> tuple[list[Sentence], Shares]:
        """The sentences for the embedder to read, and each one's score by its words."""
        subject = self.library.rarities(terms(topic))
        rarities = [self.library.rarities(terms(claim)) for claim in claims]
        words = [subject | own for own in rarities]
        found = Candidates(self.library.passages(self._first_stage(queries, words)))
        if not found.sentences:
            return [], np.empty(0)
        coverage = np.array([found.coverage(query) for query in words])
        if self.settings.lexical:
            coverage -= _OFF_TOPIC_PENALTY * found.off_topic(subject, rarities)
        if not self.settings.shortlist:
            return found.sentences, coverage
        chosen = self._shortlist(found.sentences, claims, coverage)
        return [found.sentences[n] for n in chosen], coverage[:, chosen]

    def _first_stage(self, queries: Vectors, words: list[dict[str, float]]) -> list[int]:
        """The nearest passages and the best by BM25. Their scores are fused on the sentences."""
        rankings = self.vectors.search(queries, self.settings.passages)
        if self.settings.lexical:
            rankings = [
                self.library.search(query, self.settings.passages) for query in words
            ] + rankings
        return list(dict.fromkeys(row for ranking in rankings for row in ranking))

    def _shortlist(
        self, sentences: list[Sentence], claims: Sequence[str], coverage: Shares
    ) -> list[int]:
        """Each claim's few sentences that are worth the embedder's time."""
        texts = [sentence.text for sentence in sentences]
        excess = np.log([max(len(text) / _USUAL_CHARACTERS, 1) for text in texts])
        promise = coverage - _LENGTH_PENALTY * excess
        if self.static:
            promise += self.static.embed(claims) @ self.static.embed(texts).T
        best = np.argsort(-promise, kind="stable")[:, : self.settings.shortlist]
        return sorted(set(best.ravel().tolist()))

    def _select(self, query: str, scored: list[tuple[Sentence, float]], floor: float) -> Retrieval:
        kept: list[Sentence] = []
        retrieval = Retrieval(query=query)
        for sentence, relevance in sorted(scored, key=lambda pair: -pair[1]):
            if not (reason := self._objection(sentence, relevance, kept, floor)):
                kept.append(sentence)
                retrieval.kept.append(sentence.as_evidence(relevance))
            elif len(retrieval.dropped) < _DROPPED_SHOWN:
                retrieval.dropped.append(
                    Dropped(evidence=sentence.as_evidence(relevance), reason=reason)
                )
        return retrieval

    def _objection(
        self, sentence: Sentence, relevance: float, kept: list[Sentence], floor: float
    ) -> str | None:
        if relevance < floor:
            return f"under the relevance floor of {floor}"
        if len(kept) == self.settings.sentences:
            return f"not among the best {len(kept)}"
        if any(self._likeness(sentence, other) >= self.settings.duplicate for other in kept):
            return "a near-duplicate of better evidence"
        return None

    def _likeness(self, one: Sentence, other: Sentence) -> float:
        """The cosine of two sentences' TF-IDF vectors."""
        # Counting a frequent term is slow, and sentences that share few terms are not alike.
        if len(one.terms & other.terms) < len(one.terms | other.terms) / 3:
            return 0
        rarities = self.library.rarities(one.terms | other.terms)
        a, b = ([s.terms[term] * rarity for term, rarity in rarities.items()] for s in (one, other))
        return sum(x * y for x, y in zip(a, b, strict=True)) / (
            math.hypot(*a) * math.hypot(*b) or 1
        )
