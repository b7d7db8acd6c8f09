"""The models and stores of one set of settings, each opened when it is first needed."""

from collections.abc import Callable
from functools import wraps
from threading import RLock
from typing import TYPE_CHECKING, Any, TypeVar

from potard.config import Settings
from potard.errors import PotardError
from potard.home import Home
from potard.prompts import Prompts
from potard.stores.cache import Cache
from potard.stores.library import Library
from potard.stores.vectors import VectorIndex, Vectors
from potard.tools.embedding.embedder import Embedder
from potard.tools.embedding.static import StaticEmbedder
from potard.tools.hub import locate
from potard.tools.indexing.indexer import Indexer
from potard.tools.language.local import LocalModel
from potard.tools.language.model import LanguageModel
from potard.tools.language.recorded import RecordedModel
from potard.tools.placement import Placement, place
from potard.tools.retriever import Retriever

if TYPE_CHECKING:
    from langchain_core.language_models import BaseChatModel

_Tool = TypeVar("_Tool")


def _once(build: Callable[["Toolbox"], _Tool]) -> Callable[["Toolbox"], _Tool]:
    """Since Python 3.12, `cached_property` would let two threads load a model twice."""

    @wraps(build)
    def get(toolbox: "Toolbox") -> _Tool:
        with toolbox.lock:
            if build.__name__ not in toolbox.opened:
                toolbox.opened[build.__name__] = build(toolbox)
            tool: _Tool = toolbox.opened[build.__name__]
            return tool

    return get


class Toolbox:
    def __init__(
        self, settings: Settings, home: Home, chat_model: "BaseChatModel | None" = None
    ) -> None:
        self.settings = settings
        self.home = home
        self.chat_model = chat_model
        self.prompts = Prompts(settings.prompts)
        self.lock = RLock()
        self.opened: dict[str, Any] = {}

    @property
    def has_model(self) -> bool:
        return bool(self.chat_model is not None or self.settings.server.url or self.settings.model)

    @property
    @_once
    def model(self) -> RecordedModel:
        # Nothing reliable says which weights a LangChain model stands for, so it is not cached.
        is_cached = self.settings.cache and self.chat_model is None
        return RecordedModel(self._language_model(), self.cache if is_cached else None)

    def _language_model(self) -> LanguageModel:
        if self.chat_model is not None:
            from potard.tools.language.langchain import LangChainModel

            return LangChainModel(self.chat_model, self.settings)
        if self.settings.server.url:
            from potard.tools.language.server import ServerModel

            return ServerModel(self.settings.server.url, self.settings)
        if not self.settings.model:
            raise PotardError(
                f"This strategy needs a language model and the {self.settings.preset} preset has "
                "none. Add --preset small, --model or --server."
            )
        return LocalModel(self.settings.model, self.settings, self.home.cache)

    @property
    @_once
    def cache(self) -> Cache:
        return Cache(self.home.cache / "results.sqlite")

    @property
    @_once
    def library(self) -> Library:
        return Library(self.home.library)

    @property
    def has_evidence(self) -> bool:
        return self.settings.retrieval.enabled and len(self.library) > 0

    @property
    @_once
    def embedder_placement(self) -> Placement:
        return place(locate(self.settings.embedder), "encoder", self.settings, self.home.cache)

    @property
    @_once
    def embedder(self) -> Embedder:
        return Embedder(self.embedder_placement)

    @property
    @_once
    def static_embedder(self) -> StaticEmbedder | None:
        is_static = self.settings.retrieval.index_vectors == "static"
        return StaticEmbedder(self.embedder, self.cache) if is_static else None

    @property
    @_once
    def vectors(self) -> VectorIndex:
        retrieval, files = self.settings.retrieval, locate(self.settings.embedder)
        maker = f"{files.name} ({files.revision[:8]}, {retrieval.index_vectors} vectors)"
        return VectorIndex(self.library, maker, retrieval.chroma)

    @property
    @_once
    def retriever(self) -> Retriever:
        self.vectors.check()
        return Retriever(
            self.library, self.vectors, self.embedder, self.static_embedder, self.settings.retrieval
        )

    @property
    def indexer(self) -> Indexer:
        return Indexer(self.library, self.vectors, self._embed_passages)

    def _embed_passages(self, texts: list[str]) -> Vectors:
        return (self.static_embedder or self.embedder).embed(texts)
