"""The passages' vectors in Chroma, embedded or on a server."""

import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from potard.errors import PotardError
from potard.stores.library import Library

if TYPE_CHECKING:
    from chromadb.api import ClientAPI
    from chromadb.api.models.Collection import Collection

Vectors = NDArray[np.float32]

_BATCH = 2000


class VectorIndex:
    """Follows a library, which notes how far the index has got and what made it."""

    def __init__(self, library: Library, embedder: str, url: str | None) -> None:
        self._library = library
        self._url = url
        self._maker = f"{embedder} in {f'Chroma at {url}' if url else 'embedded Chroma'}"

    def check(self) -> None:
        """Refuse vectors that another embedder made, or that are kept elsewhere."""
        maker = self._library.fact("vectors")
        if maker not in {None, self._maker}:
            raise PotardError(
                f"The library was built with {maker}, and these settings use {self._maker}. "
                "Rebuild it with: potard index --rebuild"
            )

    def clear(self) -> None:
        name = self._library.fact("collection") or f"potard-{uuid.uuid4().hex}"
        # Noted first: a crash in between leaves vectors to overwrite, not passages without one.
        self._library.note(vectors=self._maker, collection=name, embedded=0)
        with self._reaching():
            if any(collection.name == name for collection in self._client.list_collections()):
                self._client.delete_collection(name)
            self._client.create_collection(
                name,
                embedding_function=None,
                configuration={"hnsw": {"space": "cosine", "sync_threshold": _BATCH}},
            )

    @property
    def pending(self) -> int:
        return self._library.count_after(self._library.fact("embedded") or 0)

    def update(self, embed: Callable[[list[str]], Vectors]) -> Iterator[int]:
        """Catch up with the library, and yield the size of each batch as it is saved."""
        if not self._library.fact("embedded"):
            self.clear()
        with self._reaching():
            collection = self._collection()
            size = min(_BATCH, self._client.get_max_batch_size())
            removed = [str(row) for row in self._library.removed()]
            for start in range(0, len(removed), size):
                collection.delete(removed[start : start + size])
            self._library.forget_removed()
            while batch := self._library.after(self._library.fact("embedded"), size):
                vectors = embed([passage.titled for passage in batch.values()])
                collection.upsert([str(row) for row in batch], vectors)
                self._library.note(embedded=max(batch))
                yield len(batch)

    def search(self, queries: Vectors, limit: int) -> list[list[int]]:
        """The nearest passages to each query."""
        if not self._library.fact("embedded"):
            return [[] for _ in queries]
        with self._reaching():
            found = self._collection().query(queries, n_results=limit, include=[])
        return [[int(row) for row in rows] for rows in found["ids"]]

    def _collection(self) -> "Collection":
        return self._client.get_collection(
            self._library.fact("collection"), embedding_function=None
        )

    @cached_property
    def _client(self) -> "ClientAPI":
        import chromadb
        from chromadb.config import Settings

        # Chroma would otherwise read its settings from any .env file in the working folder.
        settings = Settings(anonymized_telemetry=False, _env_file=None)  # type: ignore[call-arg]
        if not self._url:
            return chromadb.PersistentClient(self._library.folder / "chroma", settings)
        try:
            return chromadb.HttpClient(self._url, settings=settings)
        except ValueError as error:
            raise PotardError(f"No Chroma server answers at {self._url}.") from error

    @contextmanager
    def _reaching(self) -> Iterator[None]:
        from chromadb.errors import ChromaError
        from httpx import TransportError

        try:
            yield
        except TransportError as error:
            raise PotardError(f"The Chroma server at {self._url} stopped answering.") from error
        except ChromaError as error:
            raise PotardError(
                f"Chroma failed ({error}). Rebuild its index with: potard index --rebuild"
            ) from error
