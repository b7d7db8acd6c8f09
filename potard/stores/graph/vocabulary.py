"""The predicates that name and describe entities, and the IRIs that Potard mints."""

import re
from urllib.parse import quote, unquote

from pyoxigraph import NamedNode

RDF = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
WIKIDATA = "http://www.wikidata.org/"
PREFIXES = {
    "rdf": RDF,
    "rdfs": "http://www.w3.org/2000/01/rdf-schema#",
    "skos": "http://www.w3.org/2004/02/skos/core#",
    "xsd": "http://www.w3.org/2001/XMLSchema#",
    "schema": "http://schema.org/",
    "wikibase": "http://wikiba.se/ontology#",
    "wd": f"{WIKIDATA}entity/",
    "wdt": f"{WIKIDATA}prop/direct/",
    "p": f"{WIKIDATA}prop/",
    "ps": f"{WIKIDATA}prop/statement/",
    "pq": f"{WIKIDATA}prop/qualifier/",
}


def _term(name: str) -> NamedNode:
    prefix, _, local = name.partition(":")
    return NamedNode(PREFIXES[prefix] + local)


def minted(space: str, name: str) -> NamedNode:
    return NamedNode(f"urn:potard:{space}:{quote(name, safe='')}")


def local_name(iri: NamedNode) -> str:
    """Words for an IRI that has no label: "hasManager" reads "has Manager"."""
    last = unquote(re.split(r"[/#:]", iri.value.rstrip("/#"))[-1])
    return re.sub(r"_|(?<=[a-z])(?=[A-Z][a-z])", " ", last)


LABEL = _term("rdfs:label")
LABELS = (
    LABEL,
    _term("skos:prefLabel"),
    _term("schema:name"),
    NamedNode("http://xmlns.com/foaf/0.1/name"),
)
ALIAS = _term("skos:altLabel")
DESCRIPTIONS = (_term("schema:description"), _term("rdfs:comment"))
TYPE = _term("rdf:type")
TYPES = (TYPE, _term("wdt:P31"))
PARTS = (_term("rdf:subject"), _term("rdf:predicate"), _term("rdf:object"))
SENTENCE = minted("of", "sentence")
PAGE = minted("of", "page")

_BOOKKEEPING = {*LABELS, ALIAS, *DESCRIPTIONS, *PARTS, SENTENCE, PAGE}


def is_relation(predicate: NamedNode) -> bool:
    """Whether it says something of an entity, and not of its name or of a statement."""
    is_wikidata = predicate.value.startswith((WIKIDATA, PREFIXES["wikibase"]))
    is_direct = predicate.value.startswith(PREFIXES["wdt"])
    return predicate not in _BOOKKEEPING and (is_direct or not is_wikidata)
