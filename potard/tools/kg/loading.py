"""The triples of an RDF file, an edge table or a table of nodes."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from pyoxigraph import Literal, NamedNode, RdfFormat, parse

from potard.documents.packed import unpacked_name
from potard.documents.plain import read_text
from potard.documents.records import header_of, read_records
from potard.errors import PotardError
from potard.stores.graph.vocabulary import LABEL, TYPE, minted
from potard.text import fold, tidy

Triple = tuple[Any, NamedNode, Any]

_TABLES = {"csv", "tsv", "txt", "sif", "jsonl", "json"}
_EDGE = {
    "source": ("subject", "head", "from", "sujet"),
    "relation": ("predicate", "metaedge", "edge", "property", "type", "predicat"),
    "target": ("object", "tail", "to", "objet", "cible"),
}
_NODE = {"id": (), "name": ("label", "nom")}
_LONGEST_SYMBOL = 3
_NESTED_ENTITY = re.compile(r"<!ENTITY[^>]*&")


def read_triples(path: Path) -> Iterator[Triple]:
    suffix = unpacked_name(path).suffix.lower().lstrip(".")
    if suffix in _TABLES:
        return _table(path)
    if not (form := RdfFormat.from_extension("rdf" if suffix == "owl" else suffix)):
        raise PotardError(
            f"{path}: not RDF or a table (.ttl .nt .nq .trig .rdf .owl .jsonld .csv .tsv)."
        )
    return _rdf(path, form)


def _rdf(path: Path, form: RdfFormat) -> Iterator[Triple]:
    text = read_text(path)
    count = 0
    if form == RdfFormat.RDF_XML and _NESTED_ENTITY.search(text):
        raise PotardError(f"{path} defines XML entities with other entities. Save it as Turtle.")
    try:
        for quad in parse(text, form, base_iri=path.resolve().as_uri(), rename_blank_nodes=True):
            count += 1
            yield quad.subject, quad.predicate, quad.object
    except SyntaxError as error:
        raise PotardError(f"{path}: bad {form.name} ({error.msg}).") from error
    if not count:
        raise PotardError(f"{path} holds no triple.")


def _table(path: Path) -> Iterator[Triple]:
    text = read_text(path)
    spellings = dict[str, NamedNode]()

    def node(written: object) -> NamedNode:
        """A name in another case is the same name, unless it is as short as "CO" and "Co"."""
        name = tidy(str(written))
        key = fold(name) if len(name) > _LONGEST_SYMBOL else name
        return spellings.get(key) or spellings.setdefault(key, minted("node", name))

    if header_of(text, _NODE, _NODE) and not header_of(text, _EDGE, _EDGE):
        for _, own in read_records(path, _NODE, {"kind": ("type", "category", "class")}):
            yield node(own["id"]), LABEL, Literal(tidy(str(own["name"])))
            if "kind" in own:
                yield node(own["id"]), TYPE, node(own["kind"])
    else:
        for _, edge in read_records(path, _EDGE, may_lack_header=True):
            yield node(edge["source"]), node(edge["relation"]), node(edge["target"])
