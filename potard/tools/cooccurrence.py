"""How often the library speaks of a topic and an option in the same passage."""

from collections.abc import Sequence

import numpy as np

from potard.stores.library import Library
from potard.terms import terms
from potard.tools.sets import Array

# A term in more passages than this says little, and its list is slow to read.
_MOST_PASSAGES = 6000
_SMOOTHING = 0.003


def cooccurrence(library: Library, topic: str, options: Sequence[str]) -> list[dict[str, float]]:
    """For each option: the passage that best covers both, its lift, and how common it is."""
    subject = set(terms(topic))
    added = [set(terms(option)) - subject for option in options]
    counts = library.frequencies(sorted(subject.union(*added)))
    rarities = library.rarities(term for term in counts if 0 < counts[term] < _MOST_PASSAGES)
    ids = [np.fromstring(library.holders(term), np.int64, sep=",") for term in rarities]
    passages = np.unique(np.concatenate([[0], *ids]))
    rows = {term: np.searchsorted(passages, held) for term, held in zip(rarities, ids, strict=True)}

    def shares(words: set[str]) -> dict[str, float]:
        known = {term: rarity for term, rarity in rarities.items() if term in words}
        return {term: rarity / sum(known.values()) for term, rarity in known.items()}

    def coverage(words: set[str]) -> Array:
        covered = np.zeros(len(passages))
        for term, share in shares(words).items():
            covered[rows[term]] += share
        return covered

    on_topic = coverage(subject)
    focus = on_topic**3 / ((on_topic**3).sum() or 1)
    size = len(library)

    def lift(term: str) -> float:
        """How much likelier a term is in passages on the topic than in the library at large."""
        return float(
            np.log((focus[rows[term]].sum() + _SMOOTHING) / (counts[term] / size + _SMOOTHING))
        )

    measures = []
    for words in added:
        covered = coverage(words)
        measures.append(
            {
                "together": float((on_topic * covered).max()),
                "lift": sum(
                    share * lift(term) for term, share in shares(words).items() if focus.any()
                ),
                "common": float(np.log1p((covered**4).sum())),
            }
        )
    return measures
