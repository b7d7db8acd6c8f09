"""Choosing among a question's paths: a linear model of how well each fits the wording."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from pathlib import Path as File

from pyoxigraph import Literal, NamedNode

from potard.stores.graph.vocabulary import TYPES
from potard.stores.vectors import Vectors
from potard.terms import terms
from potard.tools.kg import wording
from potard.tools.kg.linking import Link
from potard.tools.kg.paths import Hop, Path, first_hops, second_hops, ties
from potard.tools.kg.source import Source
from potard.tools.linear import Weights, shipped, weighted_sum

WEIGHTS_FILE = File(__file__).with_suffix(".json")
Features = dict[str, float]

_BEAM = 4
_OTHERS = 3
_MOST_ALIASES = 12
# On the training questions, most of the best paths that fit less than this are wrong.
_LEAST_FIT = 0.3


@dataclass(frozen=True)
class Candidate:
    path: Path
    query: str
    features: Features

    @property
    def is_relevant(self) -> bool:
        """Whether its relation has anything to do with the wording. The best path may not."""
        own = self.features
        fit = own["relation: likeness"] + own["relation: words"]
        return fit >= _LEAST_FIT or bool(own["lists a class"]) or self.query.startswith("ASK")

    def score(self, weights: Weights | None = None) -> float:
        return weighted_sum(weights or shipped(WEIGHTS_FILE), self.features)


@dataclass(frozen=True)
class Grounding:
    """The paths of one question."""

    source: Source
    embed: Callable[[Sequence[str]], Mapping[str, Vectors]]
    question: str
    links: Sequence[Link]

    def candidates(self) -> list[Candidate]:
        single = self._described(p for link in self.links for p in first_hops(self.source, link))
        beam = sorted(single, key=lambda c: -c.path.link.promise - c.features["relation: likeness"])
        longer = [path for candidate in beam[:_BEAM] for path in self._extensions(candidate.path)]
        found = single + self._described(longer)
        return [c for c in found if not self._is_yes_or_no or self._is_a_test(c.path)]

    def _is_a_test(self, path: Path) -> bool:
        """Paths exist, so one settles a yes/no question only if it leaves nothing out."""
        if path.other:
            return path.other.is_whole and (not path.tie or path.tie.relation in TYPES)
        said = {term for hop in path.hops for name in self._names(hop) for term in _terms(name)}
        return said >= set(terms(self._rest(path)))

    def _extensions(self, path: Path) -> Iterable[Path]:
        yield from second_hops(self.source, path)
        for other in [link for link in self.links if not link.overlaps(path.link)][:_OTHERS]:
            yield from ties(self.source, path, other)
            if self._is_yes_or_no:
                yield replace(path, other=other)

    @cached_property
    def _is_yes_or_no(self) -> bool:
        return wording.answer_type(self.question) == "boolean"

    def _described(self, found: Iterable[Path]) -> list[Candidate]:
        paths = list(found)
        source = self.source
        hops = {hop for path in paths for hop in (*path.hops, path.tie) if hop}
        samples = source.profiles(p.sample for p in paths if isinstance(p.sample, NamedNode))
        # Looked up and embedded all at once, so that `_features` finds them ready.
        source.profiles(
            [*(h.relation for h in hops), *(k for s in samples.values() for k in s.types[:1])]
        )
        source.profiles(link.entity for link in self.links)
        vectors = self.embed(
            [
                *(text for hop in hops for text in self._names(hop)),
                *(text for p in paths for text in (self._rest(p), self._kind(p), self._about(p))),
                wording.expected_kind(self.question) or "",
            ]
        )
        count = wording.asks_for_count(self.question)
        return [
            Candidate(
                p, p.query(yes_or_no=self._is_yes_or_no, count=count), self._features(p, vectors)
            )
            for p in paths
        ]

    def _features(self, path: Path, vectors: Mapping[str, Vectors]) -> Features:
        rest = self._rest(path)
        kind = self._kind(path)
        first = path.hops[0]
        asked = set(terms(rest))
        expected = wording.expected_kind(self.question)

        def fit(hop: Hop) -> Features:
            names = self._names(hop)
            if hop == path.hops[-1] and not names[1:]:  # It may be a code: its answers say more.
                names = [*names, kind]
            cosines = [float(vectors[name] @ vectors[rest]) for name in names]
            shares = [_share(name, asked) for name in names]
            return {
                "likeness": max(cosines),
                "mean likeness": sum(cosines) / len(cosines),
                "label likeness": cosines[0],
                "words": max(shares),
                "label words": shares[0],
            }

        features = _prefixed("entity", path.link.features) | _prefixed("relation", fit(first))
        features |= {
            "entity: description": float(vectors[self._about(path)] @ vectors[rest]),
            "inward": first.inward,
            "inward to a common noun": first.inward and not path.link.features["proper"],
            "lists a class": first.inward and first.relation in TYPES,
            "lists a class, though a thing is named": first.inward
            and first.relation in TYPES
            and any(self._is_a_thing(link) for link in self.links if not link.overlaps(path.link)),
            "answers": math.log1p(path.answers) / 5,
            "kind: likeness": float(vectors[kind] @ vectors[rest]),
            "kind: words": _share(kind, asked),
            "kind: expected": float(vectors[kind] @ vectors[expected]) if expected else 0,
        }
        if path.hops[1:]:
            # A second hop should account for words that the first does not.
            asked -= {term for name in self._names(first) for term in terms(name)}
            features |= _prefixed("second hop", fit(path.hops[1]) | {"": 1})
        if path.other:
            shape = "tie" if path.tie else "check"
            features |= {shape: 1, f"{shape}: promise": path.other.promise}
            if not path.tie:
                features["check: same kind"] = kind == self._kind(
                    replace(path, sample=path.other.entity)
                )
        return features

    def _is_a_thing(self, link: Link) -> bool:
        (profile,) = self.source.profiles([link.entity]).values()
        return bool(link.features["exact"] and profile.types)

    def _names(self, hop: Hop) -> list[str]:
        (profile,) = self.source.profiles([hop.relation]).values()
        return [
            profile.label,
            *filter(None, [profile.description]),
            *profile.aliases[:_MOST_ALIASES],
        ]

    def _rest(self, path: Path) -> str:
        """The question without the entity's name."""
        link = path.link
        return " ".join([*link.text[: link.span.start], "it", *link.text[link.span.stop :]])

    def _about(self, path: Path) -> str:
        (profile,) = self.source.profiles([path.link.entity]).values()
        return profile.description

    def _kind(self, path: Path) -> str:
        """What sort of thing the answers are."""
        if isinstance(path.sample, Literal):
            is_date = "date" in path.sample.datatype.value.lower()
            return "number" if path.is_numeric else "date" if is_date else "text"
        if not isinstance(path.sample, NamedNode):
            return ""
        (profile,) = self.source.profiles([path.sample]).values()
        return "".join(kind.label for kind in self.source.profiles(profile.types[:1]).values())


def _share(name: str, asked: set[str]) -> float:
    own = _terms(name)
    return len(own & asked) / (len(own) or 1)


@lru_cache(maxsize=20_000)
def _terms(name: str) -> frozenset[str]:
    return frozenset(terms(name))


def _prefixed(prefix: str, features: Features) -> Features:
    return {f"{prefix}: {name}".rstrip(": "): value for name, value in features.items()}
