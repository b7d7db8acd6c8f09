"""Changing the graph.

Oxigraph leaves reading beside a writer undefined, and its bulk loading is not atomic. So a change
is made to a copy, which takes the graph's place only when it is whole.
"""

import shutil
import uuid
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from pyoxigraph import Literal, NamedNode, Quad, Store

from potard.files import sole_writer
from potard.stores.graph import vocabulary
from potard.stores.graph.contents import Contents
from potard.stores.graph.names import Name, Names

Triples = Iterable[tuple[Any, NamedNode, Any]]
TRIPLES_FOLDER = "triples"
NAMES_FILE = "names.sqlite"


def change(folder: Path, sources: Mapping[str, Triples | None]) -> Contents:
    """Put each source's triples in place of its old ones, or with None take them out."""
    with sole_writer(folder):
        old = Contents.read(folder)
        new = Contents(state=uuid.uuid4().hex, sources=old.sources)
        copy = folder / new.state
        try:
            copy.mkdir()
            if old.state:
                shutil.copytree(folder / old.state / TRIPLES_FOLDER, copy / TRIPLES_FOLDER)
            _rewrite(copy, sources, new.sources)
            new.write(folder)
        finally:
            # The last graph stays for those who are reading it.
            kept = {old.state, Contents.read(folder).state}
            for other in folder.iterdir():
                if other.is_dir() and other.name not in kept:
                    shutil.rmtree(other, ignore_errors=True)
    return new


def _rewrite(folder: Path, sources: Mapping[str, Triples | None], sizes: dict[str, int]) -> None:
    store = Store(folder / TRIPLES_FOLDER)
    for source, triples in sources.items():
        graph = vocabulary.minted("source", source)
        store.remove_graph(graph)
        sizes.pop(source, None)
        if triples is not None:
            store.bulk_extend(Quad(*triple, graph) for triple in triples)
            (counted,) = store.query(f"SELECT (COUNT(*) AS ?n) FROM {graph} {{ ?s ?p ?o }}")  # type: ignore[misc]
            sizes[source] = int(counted["n"].value)
    store.flush()
    Names(folder / NAMES_FILE).fill(_names(store))


def _names(store: Store) -> Iterator[Name]:
    """Of every entity that has a relation."""
    degrees: Counter[Any] = Counter()
    texts: dict[tuple[Any, str], bool] = {}
    kinds = dict.fromkeys(vocabulary.LABELS, False) | {vocabulary.ALIAS: True}
    relations: dict[NamedNode, bool] = {}
    for subject, predicate, value, _ in store:
        if predicate not in relations:
            relations[predicate] = vocabulary.is_relation(predicate)
        if relations[predicate]:
            degrees[subject] += 1
            degrees[value] += 1
        elif predicate in kinds and isinstance(value, Literal):
            texts[subject, value.value] = kinds[predicate] and texts.get(
                (subject, value.value), True
            )
    labelled = {entity for (entity, _), is_alias in texts.items() if not is_alias}
    entities = {node for node in degrees if isinstance(node, NamedNode) and node not in relations}
    texts |= {(entity, vocabulary.local_name(entity)): False for entity in entities - labelled}
    for (entity, text), is_alias in texts.items():
        if entity in entities:
            yield Name(entity.value, text, is_alias, degrees[entity])
