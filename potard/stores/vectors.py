"""The passages' vectors in Chroma, embedded or on a server."""

import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from threading import RLock
from typing import TYPE_CHECKING

import httpx
import numpy as np
from filelock import FileLock
from more_itertools import chunked
from numpy.typing import NDArray

from potard import web
from potard.errors import PotardError, cause
from potard.stores.library import Library

if TYPE_CHECKING:
    from chromadb.api import ClientAPI
    from chromadb.api.models.Collection import Collection

Vectors = NDArray[np.float32]

_BATCH = 2000
_SERVER_SECONDS = 60


class VectorIndex:
    """Follows a library, which notes how far the index has got and what made it."""

    def __init__(self, library: Library, embedder: str, url: str | None) -> None:
        self._library = library
        self._url = url
        self._maker = f"{embedder} in {f'Chroma at {url}' if url else 'embedded Chroma'}"
        self._lock = RLock()
        self._client: ClientAPI | None = None
        self._seen_state: str | None = None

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
        self._library.note(vectors=self._maker, collection=name, embedded=0, verified=0)
        with self._reaching(to_write=True) as client:
            if any(collection.name == name for collection in client.list_collections()):
                client.delete_collection(name)
            client.create_collection(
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
        with self._reaching() as client:
            size = min(_BATCH, client.get_max_batch_size())
        for rows in chunked(self._library.removed(), size):
            with self._reaching(to_write=True) as client:
                self._collection(client).delete([str(row) for row in rows])
        self._library.forget_removed()
        while batch := self._library.after(self._library.fact("embedded"), size):
            vectors = embed([passage.titled for passage in batch.values()])
            with self._reaching(to_write=True) as client:
                self._collection(client).upsert([str(row) for row in batch], vectors)
            self._library.note(embedded=max(batch))
            yield len(batch)

    def verify(self) -> bool:
        """Read the newest vectors back from the disk. If any is lost, all are pending again.

        Embedded Chroma reports no error when it cannot write its graph, as on a full disk.
        """
        first, last = (self._library.fact(name) or 0 for name in ("verified", "embedded"))
        if self._url or first >= last:
            return True
        self._seen_state = None  # So that it is opened again.
        is_whole = all(map(self._holds, chunked(self._library.ids(first, last), _BATCH)))
        saved = last if is_whole else 0
        self._library.note(verified=saved, embedded=saved)
        return is_whole

    def _holds(self, rows: list[int]) -> bool:
        with suppress(PotardError), self._reaching() as client:
            found = self._collection(client).get([str(row) for row in rows], include=["embeddings"])
            vectors = np.asarray(found["embeddings"])
            return len(vectors) == len(rows) and np.allclose((vectors**2).sum(1), 1, atol=1e-3)
        return False

    def search(self, queries: Vectors, limit: int) -> list[list[int]]:
        """The nearest passages to each query."""
        if not self._library.fact("embedded"):
            return [[] for _ in queries]
        with self._reaching() as client:
            found = self._collection(client).query(queries, n_results=limit, include=[])
        return [[int(row) for row in rows] for rows in found["ids"]]

    def _collection(self, client: "ClientAPI") -> "Collection":
        return client.get_collection(self._library.fact("collection"), embedding_function=None)

    @contextmanager
    def _reaching(self, *, to_write: bool = False) -> Iterator["ClientAPI"]:
        """Embedded Chroma knows nothing of other processes. So they take turns, a call at a time,
        and each opens it again when another has written."""
        from chromadb.errors import ChromaError

        turn = nullcontext() if self._url else FileLock(self._library.folder / "chroma.lock")
        try:
            with self._lock, turn:
                state = self._library.fact("vectors_state")
                if self._client and state != self._seen_state and not self._url:
                    self._client.close()  # type: ignore[attr-defined]
                    self._client = None
                self._client = self._client or self._open()
                self._seen_state = state
                if to_write:
                    self._seen_state = uuid.uuid4().hex
                    self._library.note(vectors_state=self._seen_state)
                yield self._client
        except ChromaError as error:
            raise PotardError(
                f"Chroma failed ({error}). If the disk is full, make room and try again. "
                "If not, rebuild its index with: potard index --rebuild"
            ) from error
        except Exception as error:
            if not self._url:
                raise
            # For a server's bad reply, Chroma's client raises anything down to a bare Exception.
            reason = cause(error)[:200]
            raise PotardError(
                f"The Chroma server at {self._url} does not answer ({reason})."
            ) from error

    def _open(self) -> "ClientAPI":
        import chromadb
        from chromadb.config import Settings

        # Chroma would otherwise read its settings from any .env file in the working folder.
        settings = Settings(anonymized_telemetry=False, _env_file=None)  # type: ignore[call-arg]
        if not self._url:
            return chromadb.PersistentClient(self._library.folder / "chroma", settings)
        # Chroma's client has no setting for a time-out, and would wait for ever.
        httpx.get(
            f"{self._url}/api/v2/heartbeat",
            timeout=_SERVER_SECONDS,
            trust_env=web.may_use_proxy(self._url),
        )
        client = chromadb.HttpClient(self._url, settings=settings)
        client._server._session.timeout = _SERVER_SECONDS  # type: ignore[attr-defined]
        return client
