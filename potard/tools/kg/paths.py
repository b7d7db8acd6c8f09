"""Queries that are valid by construction: paths that exist, from the entities of a question."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from pyoxigraph import Literal, NamedNode

from potard.stores.graph.vocabulary import PREFIXES, is_relation
from potard.tools.kg.linking import Link
from potard.tools.kg.source import MAX_ROWS, Source

# What is known of a much-linked entity is told from its first edges.
_EDGES_SEEN = 20_000
_MIDDLES_SEEN = 50
_NUMBERS = {PREFIXES["xsd"] + name for name in ("integer", "decimal", "double", "float", "int")}


@dataclass(frozen=True)
class Hop:
    relation: NamedNode
    inward: bool

    def triple(self, start: Any, end: Any) -> tuple[Any, NamedNode, Any]:
        return (end, self.relation, start) if self.inward else (start, self.relation, end)


@dataclass(frozen=True)
class Path:
    """From an entity, by one or two hops, to the answers `?x`."""

    link: Link
    hops: tuple[Hop, ...]
    answers: int
    sample: Any
    """One of them."""
    other: Link | None = None
    """A second entity: the answers are tied to it, or with no `tie` are asked to be it."""
    tie: Hop | None = None

    @property
    def pattern(self) -> list[tuple[Any, NamedNode, Any]]:
        end = self.other.entity if self.other and not self.tie else "?x"
        nodes = [self.link.entity, *["?y"] * (len(self.hops) - 1), end]
        triples = [hop.triple(*nodes[n : n + 2]) for n, hop in enumerate(self.hops)]
        return triples + (
            [self.tie.triple("?x", self.other.entity)] if self.tie and self.other else []
        )

    @property
    def where(self) -> str:
        return " ".join(f"{s} {p} {o} ." for s, p, o in self.pattern)

    @property
    def is_numeric(self) -> bool:
        return isinstance(self.sample, Literal) and self.sample.datatype.value in _NUMBERS

    def query(self, *, yes_or_no: bool, count: bool) -> str:
        if yes_or_no:
            return f"ASK {{ {self.where} }}"
        if count and not self.is_numeric:
            return f"SELECT (COUNT(DISTINCT ?x) AS ?count) {{ {self.where} }}"
        return f"SELECT DISTINCT ?x {{ {self.where} }} LIMIT {MAX_ROWS}"


def first_hops(source: Source, link: Link) -> Iterator[Path]:
    for hop, count, sample in _hops(source, "", str(link.entity)):
        yield Path(link, (hop,), count, sample)


def second_hops(source: Source, path: Path) -> Iterator[Path]:
    if isinstance(path.sample, Literal):
        return
    middles = f"{{ SELECT DISTINCT (?x AS ?y) {{ {path.where} }} LIMIT {_MIDDLES_SEEN} }}"
    for hop, count, sample in _hops(source, middles, "?y", directions=[False]):
        yield Path(path.link, (*path.hops, hop), count, sample)


def ties(source: Source, path: Path, other: Link) -> Iterator[Path]:
    """The path's answers, narrowed to those that have some relation to another entity."""
    if isinstance(path.sample, Literal):
        return
    for inward in (False, True):
        edge = f"{other.entity} ?p ?x" if inward else f"?x ?p {other.entity}"
        for relation, count, sample in _by_relation(source, f"{path.where} {edge}"):
            yield replace(
                path, answers=count, sample=sample, other=other, tie=Hop(relation, inward)
            )


def _hops(
    source: Source, given: str, start: str, directions: Sequence[bool] = (False, True)
) -> Iterator[tuple[Hop, int, Any]]:
    for inward in directions:
        edge = f"?x ?p {start}" if inward else f"{start} ?p ?x"
        for relation, count, sample in _by_relation(source, f"{given} {edge}"):
            yield Hop(relation, inward), count, sample


def _by_relation(source: Source, where: str) -> Iterator[tuple[NamedNode, int, Any]]:
    rows = source.select(
        "SELECT ?p (COUNT(DISTINCT ?x) AS ?count) (SAMPLE(?x) AS ?sample) "
        f"{{ {{ SELECT ?p ?x {{ {where} }} LIMIT {_EDGES_SEEN} }} }} GROUP BY ?p"
    )
    for relation, count, sample in sorted(rows, key=lambda row: str(row[0])):
        if relation and is_relation(relation):
            yield relation, int(count.value), sample
