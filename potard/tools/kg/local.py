"""The user's own graph, as a source."""

from pathlib import Path

from pyoxigraph import Store

from potard.stores.graph.names import Name, Names
from potard.stores.graph.store import NAMES_FILE, TRIPLES_FOLDER
from potard.tools.kg.guard import run_apart
from potard.tools.kg.source import Row, Source, rows_of


class LocalGraph(Source):
    def __init__(self, folder: Path, timeout: float) -> None:
        super().__init__()
        self._triples = folder / TRIPLES_FOLDER
        self._timeout = timeout
        self._store = Store.read_only(str(self._triples))
        self._names = Names(folder / NAMES_FILE)

    def select(self, query: str) -> list[Row]:
        return rows_of(self._store.query(query, use_default_graph_as_union=True))

    def _select_bounded(self, query: str) -> list[Row]:
        return rows_of(run_apart(query, self._triples, self._timeout))

    def search(self, text: str, limit: int) -> list[Name]:
        return self._names.search(text, limit)
