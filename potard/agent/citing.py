"""Choosing what to show beside each option."""

from collections.abc import Mapping
from typing import TypeVar

from potard.agent.state import State
from potard.exams.claims import Claims
from potard.exams.question import Labels
from potard.records import Evidence
from potard.terms import terms

_Found = TypeVar("_Found")


def best_evidence(state: State) -> dict[str, Evidence]:
    claims = Claims.of(state.question)
    best = {
        label: _most_telling(found.kept, claims.texts[label])
        for label, found in state.retrievals.items()
        if found.kept
    }
    return by_option(best, claims)


def _most_telling(kept: list[Evidence], claim: str) -> Evidence:
    """The best evidence that speaks of the option itself, and not only of the topic."""
    words = set(terms(claim))
    return next(
        (evidence for evidence in kept if evidence.triple or words & set(terms(evidence.text))),
        kept[0],
    )


def by_option(found: Mapping[str, _Found], claims: Claims) -> dict[str, _Found]:
    """An option that combines statements shows what was found for the first of them."""
    sources = claims.combinations or {k: Labels({k}) for k in claims.plain(found)}
    return {label: found[min(own)] for label in sources if (own := found.keys() & sources[label])}
