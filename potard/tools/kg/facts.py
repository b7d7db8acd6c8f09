"""A graph's triples as evidence, and drug interactions as triples."""

import zlib
from collections.abc import Iterator, Sequence
from itertools import product
from urllib.parse import unquote

from pyoxigraph import Literal, NamedNode

from potard.hashing import fingerprint
from potard.records import Evidence, Interaction
from potard.stores.graph import vocabulary
from potard.stores.graph.vocabulary import PAGE, PARTS, SENTENCE, minted
from potard.terms import terms
from potard.text import fold
from potard.tools.kg.linking import Link, find_links
from potard.tools.kg.loading import Triple
from potard.tools.kg.source import Source

_RELEVANCE = 0.8
_MOST_FACTS = 2
_MOST_ENTITIES = 12
_RELATIONS = {
    "mechanism": "has a pharmacokinetic interaction with",
    "effect": "has an effect when taken with",
    "advise": "calls for caution with",
    "int": "interacts with",
}


def connecting(source: Source, stem: str, claims: Sequence[str]) -> list[list[Evidence]]:
    """For each claim, the facts that join one of its entities to one of the stem's."""
    subjects = _named(source, stem)
    found = []
    for claim in claims:
        pairs = [(a, b) for a, b in product(subjects, _named(source, claim)) if a != b]
        facts = (
            fact for pair in pairs for ends in (pair, pair[::-1]) for fact in _facts(source, *ends)
        )
        found.append(list({fact.text: fact for fact in facts}.values())[:_MOST_FACTS])
    return found


def _named(source: Source, text: str) -> list[NamedNode]:
    """The entities whose whole name is there, and not only within a longer one."""
    whole = [link for link in find_links(source, text) if link.is_whole]

    def is_within(link: Link, other: Link) -> bool:
        return link.overlaps(other) and len(terms(other.mention)) > len(terms(link.mention))

    return [a.entity for a in whole if not any(is_within(a, b) for b in whole)][:_MOST_ENTITIES]


def _facts(source: Source, subject: NamedNode, value: NamedNode) -> Iterator[Evidence]:
    for graph, relation in source.select(f"SELECT ?g ?p {{ GRAPH ?g {{ {subject} ?p {value} }} }}"):
        if vocabulary.is_relation(relation):
            statement = _statement(subject, relation, value)
            told = f"{statement} {SENTENCE} ?text OPTIONAL {{ {statement} {PAGE} ?page }}"
            rows = source.select(f"SELECT ?text ?page FROM {graph} {{ {told} }}")
            sentence, page = rows[0] if rows else (None, None)
            s, p, o = (part.text for part in source.values([subject, relation, value]))
            yield Evidence(
                text=sentence.value if sentence else f"{s} {p} {o}.",
                file=unquote(graph.value.rpartition(":")[2]),
                page=int(page.value) if page else None,
                title="",
                passage=-zlib.crc32(statement.value.encode()),  # No passage's, and the fact's own.
                relevance=_RELEVANCE,
                triple=(s, p, o),
            )


def interaction_triples(interactions: Sequence[Interaction]) -> Iterator[Triple]:
    """Each interaction, with the first sentence that states it."""
    stated = set()
    for found in interactions:
        first, second = (minted("node", fold(drug)) for drug in (found.first, found.second))
        triple = (first, minted("node", _RELATIONS[found.kind]), second)
        if (statement := _statement(*triple)) not in stated:
            stated.add(statement)
            yield triple
            yield from zip([statement] * 3, PARTS, triple, strict=True)
            yield statement, SENTENCE, Literal(found.sentence)
            if found.page:
                yield statement, PAGE, Literal(found.page)


def _statement(*triple: NamedNode) -> NamedNode:
    return minted("statement", fingerprint(" ".join(map(str, triple)), 32))
