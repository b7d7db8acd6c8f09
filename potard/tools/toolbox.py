"""The models and stores of one set of settings, each opened when it is first needed."""

from collections.abc import Callable, Hashable, Sequence
from copy import copy
from pathlib import Path
from threading import RLock
from typing import TYPE_CHECKING, Any, TypeVar

from pydantic import TypeAdapter

from potard.config import KINDS, Settings, override
from potard.errors import PotardError
from potard.home import Home
from potard.prompts import Prompts
from potard.records import Retrieval
from potard.stores.cache import Cache
from potard.stores.graph.contents import Contents
from potard.stores.library import Library
from potard.stores.precedents import Precedents
from potard.stores.trained import Trained, TrainedModel
from potard.stores.vectors import VectorIndex, Vectors
from potard.tools.classifier.classifier import Classifier
from potard.tools.embedding.embedder import Embedder
from potard.tools.embedding.static import StaticEmbedder
from potard.tools.hub import ModelFiles, locate, model_in
from potard.tools.indexing.indexer import Indexer
from potard.tools.language.local import LocalModel
from potard.tools.language.model import LanguageModel
from potard.tools.language.recorded import RecordedModel
from potard.tools.placement import Placement, place
from potard.tools.retriever import VERSION, Retriever

if TYPE_CHECKING:
    from langchain_core.language_models import BaseChatModel

    from potard.tools.kg.source import Source
    from potard.tools.precedents.index import PrecedentIndex

_RETRIEVALS = TypeAdapter(list[Retrieval])
_DECISIONS = {"strategy", "strategies", "objective", "ensemble", "examples", "language", "explain"}
_Tool = TypeVar("_Tool")


class Toolbox:
    def __init__(
        self, settings: Settings, home: Home, chat_model: "BaseChatModel | None" = None
    ) -> None:
        self.settings = settings
        self.home = home
        self.chat_model = chat_model
        self.prompts = Prompts(settings.prompts)
        self.lock = RLock()
        self.opened: dict[Hashable, Any] = {}
        self.trained = Trained(home.trained)

    def open(self, key: Hashable, build: Callable[[], _Tool]) -> _Tool:
        """Since Python 3.12, `cached_property` would let two threads load a model twice."""
        with self.lock:
            if key not in self.opened:
                self.opened[key] = build()
            tool: _Tool = self.opened[key]
            return tool

    def trained_as(self, name: str | None) -> TrainedModel | None:
        """The record of the trained model that has this name, if one has."""
        return next((self.trained.find(kind) for kind in KINDS if kind == name), None)

    def locate(self, name: str) -> ModelFiles:
        """A model by the name that it was trained under, its folder or its hub name."""
        if name in KINDS and (self.trained_as(name) or not Path(name).is_dir()):
            record = self.trained[name]
            return model_in(self.trained.files(record), name, record.revision)
        return locate(name)

    def _key(self, name: str | None) -> Hashable:
        """Changes when the model of that name is trained again."""
        return name, (record := self.trained_as(name)) and record.revision

    @property
    def has_model(self) -> bool:
        return bool(self.chat_model is not None or self.settings.server.url or self.settings.model)

    @property
    def model(self) -> RecordedModel:
        settings = self.settings
        key = ("model", id(self.chat_model), settings.server.url, self._key(settings.model))
        return self.open(key, self._recorded_model)

    def with_model(self, name: str) -> "Toolbox":
        """The same tools, with a local language model in place of the usual one."""
        variant = self.variant(model=name, server={"url": None})
        variant.chat_model = None
        return variant

    def _recorded_model(self) -> RecordedModel:
        # Nothing reliable says which weights a LangChain model stands for, so it is not cached.
        cache = self.results if self.chat_model is None else Cache()
        return RecordedModel(self._language_model(), cache, self.settings.evidence_characters)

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
        files = self.locate(self.settings.model)
        if files.config.get("is_encoder_decoder"):
            from potard.tools.language.seq2seq import Seq2SeqModel

            return Seq2SeqModel(files, self.settings)
        return LocalModel(files, self.settings, self.home.cache)

    def classifier(self, name: str) -> Classifier:
        def build() -> Classifier:
            placement = place(self.locate(name), "classifier", self.settings, self.home.cache)
            return Classifier(placement, self.results)

        return self.open(("classifier", self._key(name)), build)

    @property
    def _cache(self) -> Cache:
        return self.open("cache", lambda: Cache(self.home.cache / "results.sqlite"))

    @property
    def results(self) -> Cache:
        """For what follows from a user's questions, unless the settings forbid keeping it."""
        return self._cache if self.settings.cache else Cache()

    @property
    def library(self) -> Library:
        return self.open("library", lambda: Library(self.home.library))

    @property
    def has_library(self) -> bool:
        return self.settings.retrieval.enabled and len(self.library) > 0

    def _of_embedder(self, name: str, build: Callable[[], _Tool]) -> _Tool:
        return self.open((name, self._key(self.settings.embedder)), build)

    @property
    def _embedder_files(self) -> ModelFiles:
        return self._of_embedder("files", lambda: self.locate(self.settings.embedder))

    @property
    def embedder_placement(self) -> Placement:
        return self._of_embedder(
            "placement",
            lambda: place(self._embedder_files, "encoder", self.settings, self.home.cache),
        )

    @property
    def embedder(self) -> Embedder:
        return self._of_embedder("embedder", lambda: Embedder(self.embedder_placement))

    @property
    def static_embedder(self) -> StaticEmbedder:
        return self._of_embedder("static", lambda: StaticEmbedder(self.embedder, self._cache))

    @property
    def _index_embedder(self) -> StaticEmbedder | None:
        return self.static_embedder if self.settings.retrieval.index_vectors == "static" else None

    @property
    def vectors(self) -> VectorIndex:
        retrieval = self.settings.retrieval
        files = self._embedder_files
        maker = f"{files.name} ({files.revision[:8]}, {retrieval.index_vectors} vectors)"
        return self.open(maker, lambda: VectorIndex(self.library, maker, retrieval.chroma))

    @property
    def retriever(self) -> Retriever:
        self.vectors.check()
        return Retriever(
            self.library, self.vectors, self.embedder, self._index_embedder, self.settings.retrieval
        )

    def search(self, topic: str, claims: Sequence[str], floor: float) -> list[Retrieval]:
        """The retriever's results, from the cache while the library has not changed."""
        self.vectors.check()
        library = (self.library.state, self.library.fact("embedded"))
        setup = (VERSION, self.embedder_placement.revision, self.settings.retrieval.model_dump())
        (found,) = self.results.through(
            [("search", library, setup, topic, claims, floor)],
            lambda _: [_RETRIEVALS.dump_json(self.retriever.search(topic, claims, floor))],
        )
        return _RETRIEVALS.validate_json(found)

    @property
    def precedents(self) -> Precedents:
        return self.open("precedents", lambda: Precedents(self.home.precedents))

    @property
    def precedent_index(self) -> "PrecedentIndex | None":
        """None until something is learned."""
        if not (state := self.precedents.state):
            return None
        from potard.tools.precedents.index import PrecedentIndex

        return self._of_embedder(
            f"precedents {state}", lambda: PrecedentIndex(self.precedents, self.static_embedder)
        )

    @property
    def kg_state(self) -> str | None:
        """A name that changes with the user's knowledge graph, or None if it is empty."""
        contents = Contents.read(self.home.kg)
        return contents.state if contents.sources else None

    @property
    def own_kg(self) -> "Source":
        from potard.tools.kg.local import LocalGraph

        if not (state := self.kg_state):
            raise PotardError("The knowledge graph is empty. Fill it with: potard kg load FILE")
        folder = self.home.kg / state
        return self.open(folder, lambda: LocalGraph(folder, self.settings.kg.timeout))

    @property
    def kg(self) -> "Source":
        """The endpoint if one is set, or else the user's own."""
        if not (url := self.settings.kg.endpoint):
            return self.own_kg
        from potard.tools.kg.endpoint import Endpoint

        return self.open(url, lambda: Endpoint(url, self.settings.kg))

    @property
    def has_facts(self) -> bool:
        return self.settings.retrieval.enabled and self.kg_state is not None

    def reuse(self, other: "Toolbox") -> None:
        """Share another toolbox's loaded models and stores, if the settings make the same ones."""
        own, its = (tools.settings.model_dump(exclude=_DECISIONS) for tools in (self, other))
        if own == its:
            self.lock, self.opened = other.lock, other.opened

    def variant(self, **changes: object) -> "Toolbox":
        """The same loaded models and stores, with other strategies or decision settings."""
        variant = copy(self)
        variant.settings = override(self.settings, changes)
        return variant

    @property
    def indexer(self) -> Indexer:
        return Indexer(self.library, self.vectors, self._embed_passages)

    def _embed_passages(self, texts: list[str]) -> Vectors:
        return (self._index_embedder or self.embedder).embed(texts)
