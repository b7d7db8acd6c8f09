"""What the graph produces. Runs store these records, and every display reads them."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from potard.exams.question import Question, QuestionType


class Record(BaseModel):
    model_config = ConfigDict(frozen=True)


class Detection(Record):
    """A question's type, why, and what the question is about."""

    type: QuestionType
    one_answer: float
    """The chance that exactly one option is right."""
    reason: str
    language: Literal["fr", "en"]
    topic: str


class Evidence(Record):
    """A sentence of the library, exactly as its file has it."""

    text: str
    file: str
    page: int | None
    title: str
    passage: int
    relevance: float


class Dropped(Record):
    evidence: Evidence
    reason: str


class Retrieval(Record):
    """What the library gave for one option, best first."""

    query: str
    kept: list[Evidence] = []
    dropped: list[Dropped] = []


class Rewrite(Record):
    """An option as a yes/no question. `used` differs from `written` when `fault` says why."""

    written: str
    used: str
    fault: str | None = None


class Scores(Record):
    """A strategy's opinion of each option, from 0 to 1. No values: its reply was unreadable."""

    about: Literal["truth", "chosen"]
    values: dict[str, Annotated[float, Field(ge=0, le=1)]]


class ModelCall(Record):
    """One prompt and what came back."""

    prompt: str
    reply: str = ""
    labels: dict[str, float] = {}
    """The probability of each label, not renormalised: their sum shows how much fell on them."""
    prompt_tokens: int = 0
    reply_tokens: int = 0
    computed_tokens: int = 0
    """The tokens that were not shared with another prompt or found in a cache."""
    cached: bool = False
    dropped: list[Evidence] = []
    """Evidence that was left out so that the prompt would fit."""


class Answer(Record):
    id: str
    status: Literal["ok", "unreadable", "failed"]
    type: QuestionType | None = None
    strategy: str | None = None
    choice: list[str] = []
    probabilities: dict[str, float] = {}
    """The chance that each option belongs in the answer."""
    evidence: dict[str, Evidence] = {}
    """The best evidence of each option that has any."""
    seconds: float = 0.0
    error: str | None = None


class Update(Record):
    """What a node adds to the state."""

    detection: Detection | None = None
    retrievals: dict[str, Retrieval] | None = None
    rewrites: dict[str, Rewrite] | None = None
    scores: dict[str, Scores] | None = None
    answer: Answer | None = None

    def changes(self) -> dict[str, Any]:
        return {name: value for name, value in self if value is not None}


class Step(Record):
    """One node's work. Its inputs are the question and the updates of the steps before it."""

    node: str
    seconds: float
    update: Update
    calls: list[ModelCall] = []


class Trace(Record):
    question: Question
    steps: list[Step]
    answer: Answer
