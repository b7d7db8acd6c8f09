"""What the graph produces. Runs store these records, and every display reads them."""

from enum import StrEnum
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, FiniteFloat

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
    """A sentence of the library, exactly as its file has it, or a fact of the knowledge graph."""

    text: str
    file: str
    page: int | None
    title: str
    passage: int
    relevance: float
    triple: tuple[str, str, str] | None = None
    """A fact's parts. Its text is the sentence that it was extracted from, or else these."""


class Dropped(Record):
    evidence: Evidence
    reason: str


class Retrieval(Record):
    """What the library gave for one option, best first."""

    query: str
    kept: list[Evidence] = []
    dropped: list[Dropped] = []

    def led_by(self, facts: list[Evidence]) -> "Retrieval":
        stated = {fact.text for fact in facts}
        others = [evidence for evidence in self.kept if evidence.text not in stated]
        return self.model_copy(update={"kept": facts + others})


class Rewrite(Record):
    """An option as a yes/no question. `used` differs from `written` when `fault` says why."""

    written: str
    used: str
    fault: str | None = None


class Citation(Record):
    """A statement of a learned paper that resembles an option."""

    statement: str
    true: bool
    paper: str
    number: int
    similarity: float


class Scores(Record):
    """A strategy's opinion of each option, from 0 to 1. No values: its reply was unreadable."""

    about: Literal["truth", "chosen"]
    values: dict[str, Annotated[float, Field(ge=0, le=1)]]
    signals: dict[str, dict[str, FiniteFloat]] = {}
    """More measures of each option, by name, which the ensemble learns to weigh."""
    citations: dict[str, Citation] = {}
    left_out: bool = False
    """Whether the question was itself a precedent, which was not consulted."""

    @staticmethod
    def by_signal(measures: dict[str, dict[str, float]]) -> dict[str, dict[str, float]]:
        """Each option's measures by name, turned into `signals`."""
        names = next(iter(measures.values()))
        return {name: {k: round(measures[k][name], 4) for k in measures} for name in names}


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
    """Evidence that was left out to keep the prompt short, or within the context."""


class Ruling(StrEnum):
    SUPPORTED = "supported"
    REFUTED = "refuted"
    UNVERIFIABLE = "not enough information"


class Claim(Record):
    """One statement of a text, and what the evidence makes of it."""

    text: str
    ruling: Ruling
    evidence: Evidence | None = None
    """What supports or refutes it."""


class Explanation(Record):
    """The reason for an option's score."""

    claims: list[Claim] = []
    """The model's, without those that were refuted."""
    removed: int = 0
    evidence: list[Evidence] = []


class Answer(Record):
    id: str
    status: Literal["ok", "unreadable", "failed"]
    type: QuestionType | None = None
    strategy: str | None = None
    choice: list[str] = []
    probabilities: dict[str, float] = {}
    """The chance that each option belongs in the answer."""
    confidence: float | None = None
    """The chance that the choice is exactly right."""
    calibrated: bool = False
    """Whether these chances were fitted on keyed questions, for the strategies and model in use."""
    guess: bool = False
    evidence: dict[str, Evidence] = {}
    """The best evidence of each option that has any."""
    precedents: dict[str, Citation] = {}
    left_out: bool = False
    """Whether the question was itself a precedent, which was not consulted."""
    explanations: dict[str, Explanation] = {}
    seconds: float = 0.0
    error: str | None = None


class Interaction(Record):
    """Between two drugs, as a sentence of a document states it."""

    first: str
    kind: str
    second: str
    chance: float
    sentence: str
    file: str
    page: int | None


class Mention(Record):
    """Words of a question, and an entity of the graph that they may name."""

    words: str
    label: str
    iri: str


class Query(Record):
    sparql: str
    reading: str = ""
    """Its pattern, in the graph's labels."""
    chance: float | None = None


class Value(Record):
    """One of a graph question's answers. An entity has the IRIs that it may be, likeliest first."""

    text: str
    iris: list[str] = []


class GraphAnswer(Record):
    question: str
    strategy: str
    values: list[Value] = []
    query: str | None = None
    triples: list[tuple[str, str, str]] = []
    error: str | None = None
    seconds: float = 0.0


class Update(Record):
    """What a node adds to the state."""

    detection: Detection | None = None
    retrievals: dict[str, Retrieval] | None = None
    rewrites: dict[str, Rewrite] | None = None
    scores: dict[str, Scores] | None = None
    answer: Answer | None = None
    mentions: list[Mention] | None = None
    queries: list[Query] | None = None
    found: GraphAnswer | None = None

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


class GraphTrace(Record):
    steps: list[Step]
    answer: GraphAnswer
