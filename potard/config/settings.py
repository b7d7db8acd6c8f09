"""Every setting, with its default. docs/configuration.md explains them."""

from importlib.metadata import EntryPoint, entry_points
from pathlib import Path
from typing import Annotated, Literal, get_args
from urllib.parse import urlsplit

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, NonNegativeInt, PositiveInt

from potard.exams.question import QuestionType

ENSEMBLE = "ensemble"

Kind = Literal[
    "multilabel",
    "nli",
    "seq2seq",
    "lora",
    "types",
    "embedder",
    "ddi",
    "tagger",
    "augment",
    "verifier",
    "dpo",
]
"""What can be trained, and the name under which it is then used."""
KINDS: tuple[Kind, ...] = get_args(Kind)


def installed_strategies() -> dict[str, EntryPoint]:
    return {entry.name: entry for entry in entry_points(group="potard.strategies")}


def strategy_names() -> list[str]:
    """What `strategy` may be set to."""
    return [ENSEMBLE, *sorted(installed_strategies())]


def _plain_url(url: str) -> str:
    parts = urlsplit(url)
    if parts.scheme not in {"http", "https"} or not parts.hostname or parts.port == 0:
        raise ValueError("expected a URL such as http://localhost:8080")
    if parts.username or parts.password or parts.query:
        raise ValueError("a URL is stored with each run, so it may hold no password or query")
    return url.rstrip("/")


_Url = Annotated[str, AfterValidator(_plain_url)]
_Share = Annotated[float, Field(ge=0, le=1)]


class _Section(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class RetrievalSettings(_Section):
    enabled: bool = True
    lexical: bool = True
    index_vectors: Literal["static", "full"] = "static"
    passages: PositiveInt = 5
    shortlist: NonNegativeInt = 2
    sentences: PositiveInt = 2
    floor: _Share = 0.35
    floors: dict[QuestionType, _Share] = {}
    duplicate: _Share = 0.9
    chroma: _Url | None = None

    def floor_for(self, question_type: QuestionType) -> float:
        return self.floors.get(question_type, self.floor)


class ServerSettings(_Section):
    url: _Url | None = None
    concurrency: PositiveInt = 4
    timeout: Annotated[float, Field(gt=0)] = 120
    retries: NonNegativeInt = 3


class GraphSettings(_Section):
    endpoint: _Url | None = None
    search: _Url | None = None
    timeout: Annotated[float, Field(gt=0)] = 10


class EnsembleSettings(_Section):
    members: Annotated[list[str], Field(min_length=1)] = ["precedent", "support", "verdict"]
    skip: bool = True
    budget: NonNegativeInt = 1000


class Recipe(_Section):
    """How one kind of model is trained. recipes.toml has each kind's own values."""

    base: str = ""
    epochs: Annotated[float, Field(gt=0)] = 2
    learning_rate: Annotated[float, Field(gt=0)] = 1e-4
    batch: PositiveInt = 16
    accumulation: PositiveInt = 1
    warmup: Annotated[float, Field(ge=0, lt=1)] = 0.06
    schedule: Literal["linear", "cosine"] = "linear"
    patience: PositiveInt = 3
    validation: Annotated[float, Field(gt=0, lt=1)] = 0.15
    seed: Annotated[int, Field(ge=0, lt=2**31)] = 0
    freeze: NonNegativeInt = 1
    rank: PositiveInt = 8
    dropout: _Share = 0
    modules: list[str] = []
    samples: NonNegativeInt = 0


class Settings(_Section):
    preset: str
    model: str | None = None
    embedder: str = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
    strategy: str = ENSEMBLE
    strategies: dict[QuestionType, str] = {}
    objective: Literal["emr", "hamming", "exam-points", "paper"] = "emr"
    examples: NonNegativeInt = 2
    language: Literal["auto", "en", "fr"] = "auto"
    prompts: Path | None = None
    context_tokens: PositiveInt = 4096
    evidence_characters: PositiveInt = 300
    device: Literal["auto", "cpu", "cuda", "mps"] = "auto"
    int8: bool = True
    threads: NonNegativeInt = 0
    cache: bool = True
    judge: Literal["model", "nli"] = "model"
    explain: bool = False
    verifier: str | None = None
    classifier: Literal["wording", "types"] = "wording"
    retrieval: RetrievalSettings = RetrievalSettings()
    ensemble: EnsembleSettings = EnsembleSettings()
    server: ServerSettings = ServerSettings()
    kg: GraphSettings = GraphSettings()
    training: dict[Kind, Recipe] = {}

    def strategy_for(self, question_type: QuestionType) -> str:
        return self.strategies.get(question_type, self.strategy)
