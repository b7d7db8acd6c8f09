"""What a graph can be asked, wherever it is."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

from more_itertools import chunked
from pyoxigraph import Literal, NamedNode, QueryBoolean, QuerySolutions

from potard.records import Value
from potard.stores.graph import vocabulary
from potard.stores.graph.names import Name
from potard.tools.kg.guard import without_calls

Row = tuple[Any, ...]
"""Of RDF terms, whose `str` is their escaped form in a query."""

MAX_ROWS = 10_000
_BATCH = 200
_PREFIXES = " ".join(f"PREFIX {name}: <{iri}>" for name, iri in vocabulary.PREFIXES.items())
_DESCRIBING = (*vocabulary.LABELS, vocabulary.ALIAS, *vocabulary.DESCRIPTIONS, *vocabulary.TYPES)


@dataclass
class Profile:
    """What a graph calls an entity or a relation."""

    label: str
    aliases: list[str] = field(default_factory=list)
    description: str = ""
    types: list[NamedNode] = field(default_factory=list)


class Source(ABC):
    most_searches: int | None = None
    """For one text, where each search costs a request."""

    def __init__(self) -> None:
        self._profiles: dict[NamedNode, Profile] = {}

    @abstractmethod
    def select(self, query: str) -> list[Row]:
        """Run one of Potard's own queries. An ASK gives one row, of a boolean."""

    @abstractmethod
    def _select_bounded(self, query: str) -> list[Row]:
        """Run a query that may never end."""

    def select_written(self, query: str) -> list[Row]:
        """Run a query that a model wrote, with the usual prefixes."""
        return self._select_bounded(f"{_PREFIXES}\n{without_calls(query)}")

    @abstractmethod
    def search(self, text: str, limit: int) -> list[Name]:
        """The entities that a text may name, the likeliest first."""

    def profiles(self, nodes: Iterable[NamedNode]) -> dict[NamedNode, Profile]:
        wanted = dict.fromkeys(nodes)
        for batch in chunked((node for node in wanted if node not in self._profiles), _BATCH):
            self._profiles |= self._describe(batch)
        return {node: self._profiles[node] for node in wanted}

    def _describe(self, nodes: list[NamedNode]) -> dict[NamedNode, Profile]:
        holders = {node: _holder_of_names(node) for node in nodes}
        pairs = " ".join(f"({node} {p})" for node in set(holders.values()) for p in _DESCRIBING)
        said: dict[Row, list[Any]] = defaultdict(list)
        for node, predicate, value in self.select(
            f"SELECT DISTINCT ?e ?p ?v {{ VALUES (?e ?p) {{ {pairs} }} ?e ?p ?v "
            'FILTER(isIRI(?v) || REGEX(LANG(?v), "^(en|fr|mul|$)")) }'
        ):
            said[node, predicate].append(value)

        def texts(node: NamedNode, predicates: Sequence[NamedNode]) -> list[str]:
            found = (
                v for p in predicates for v in said[holders[node], p] if isinstance(v, Literal)
            )
            return [v.value for v in sorted(found, key=lambda v: (v.language != "en", v.value))]

        profiles = {}
        for node in nodes:
            label, *others = texts(node, vocabulary.LABELS) or [vocabulary.local_name(node)]
            types = (v for p in vocabulary.TYPES for v in said[node, p] if isinstance(v, NamedNode))
            profiles[node] = Profile(
                label,
                others + texts(node, [vocabulary.ALIAS]),
                "".join(texts(node, vocabulary.DESCRIPTIONS)[:1]),
                sorted(types, key=str),
            )
        return profiles

    def values(self, terms: Sequence[Any]) -> list[Value]:
        named = self.profiles(term for term in terms if isinstance(term, NamedNode))
        return [
            Value(text=named[term].label, iris=[term.value])
            if term in named
            else Value(text=term.value if isinstance(term, Literal) else str(term))
            for term in terms
        ]


def _holder_of_names(node: NamedNode) -> NamedNode:
    """Wikidata names a predicate through the property of the same number."""
    prefixes = vocabulary.PREFIXES
    return NamedNode(node.value.replace(prefixes["wdt"], prefixes["wd"]))


def rows_of(result: object) -> list[Row]:
    if isinstance(result, QueryBoolean):
        return [(Literal(bool(result)),)]
    assert isinstance(result, QuerySolutions)
    return [tuple(solution) for solution in islice(result, MAX_ROWS)]
