"""The four estimates of an answer's factuality. Each gives a topic's answers, with their scores."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import mean

from potard.documents.records import named, read_records
from potard.errors import PotardError
from potard.records import Evidence
from potard.terms import terms
from potard.text import fold
from potard.tools.judge import judge
from potard.tools.language.local import LocalModel
from potard.tools.language.recorded import Request
from potard.tools.sentences import split_sentences, whole_sentences
from potard.tools.toolbox import Toolbox
from potard.tools.verification.claims import clauses
from potard.tools.verification.factscore import Verified
from potard.tools.verification.verifier import check

ANSWER_TOKENS = 64

_FIELDS = {
    "prompt": ("question",),
    "reference": ("answer",),
    "entity": ("topic", "focus"),
    "qa": (),
}
_SENTENCES_A_CLAIM = 2
_QUIZ_TOKENS = 24
_QUIZ_SAMPLES = 5
_AGREEMENT = 0.4


@dataclass(frozen=True)
class Topic:
    group: str
    """Its entity."""
    prompt: str
    reference: str


@dataclass(frozen=True)
class Scored:
    answer: str
    score: float | None
    """From 0 to 1, or None if nothing in it could be checked."""


@dataclass(frozen=True)
class Bench:
    """The model that is being tuned, and the tools whose language model is the judge."""

    policy: LocalModel
    tools: Toolbox
    samples: int
    seed: int

    def answers(self, topic: Topic) -> list[str]:
        drawn = self.policy.sample([(topic.prompt,)] * self.samples, ANSWER_TOKENS, self.seed)
        return list(filter(None, dict.fromkeys(map(whole_sentences, drawn))))


def read_topics(path: Path) -> list[Topic]:
    """Records of a prompt and its reference; or MedQuAD's, which hold several under `qa`."""
    topics = []
    for place, record in read_records(path, {}, _FIELDS):
        held = record.get("qa", [record])
        for own in (named(item, _FIELDS) for item in (held if isinstance(held, list) else [None])):
            if "prompt" not in own or ("reference" not in own and "qa" not in record):
                raise PotardError(f'{place}: expected a "prompt" and a "reference".')
            if "reference" in own:  # MedQuAD withholds some answers.
                entity = fold(str(record.get("entity", own["prompt"])))
                topics.append(Topic(entity, str(own["prompt"]), str(own["reference"])))
    return topics


def verified(tools: Toolbox, topic: Topic, answer: str) -> Verified:
    """An answer's claims, each against the reference's sentences that share the most words."""
    sentences = {text: set(terms(text)) for text in split_sentences(topic.reference)}

    def evidence(claim: str) -> list[Evidence]:
        words = set(terms(claim))
        nearest = sorted(sentences, key=lambda text: -_overlap(words, sentences[text]))
        return [
            Evidence(text=text, file="", page=None, title="", passage=0, relevance=1)
            for text in nearest[:_SENTENCES_A_CLAIM]
        ]

    # Unlike a library, the reference is known to be about the claims.
    asked = [(claim, evidence(claim)) for claim in clauses(answer)]
    return Verified(claims=check(tools, asked, coverage=0))


def references(bench: Bench, topic: Topic) -> list[Scored]:
    """FactScore against the reference."""
    scores = {
        answer: verified(bench.tools, topic, answer).factscore for answer in bench.answers(topic)
    }
    return [Scored(answer, score and score / 100) for answer, score in scores.items()]


def confidence(bench: Bench, topic: Topic) -> list[Scored]:
    """How steadily the model answers the questions that its own claims answer."""
    return [Scored(answer, _steadiness(bench, clauses(answer))) for answer in bench.answers(topic)]


def judged(bench: Bench, topic: Topic) -> list[Scored]:
    """The judge scores the model's answers."""
    return _graded(bench.tools, topic, bench.answers(topic))


def written(bench: Bench, topic: Topic) -> list[Scored]:
    """The judge writes answers with more or fewer errors, and scores them."""
    template = bench.tools.prompts["factuality/write"]
    requests = [
        Request(template, {"question": topic.prompt, "errors": n})
        for n in ("none", "one", "several")
    ]
    replies = bench.tools.model.generate(requests, ANSWER_TOKENS, one_line=True)
    return _graded(
        bench.tools, topic, list(filter(None, dict.fromkeys(map(whole_sentences, replies))))
    )


ESTIMATORS: dict[str, Callable[[Bench, Topic], list[Scored]]] = {
    "references": references,
    "confidence": confidence,
    "judge": judged,
    "writer": written,
}


def largest_agreeing_share(answers: Sequence[str]) -> float:
    words = [set(terms(answer)) for answer in answers]
    return max(mean(_overlap(own, other) >= _AGREEMENT for other in words) for own in words)


def _steadiness(bench: Bench, claims: Sequence[str]) -> float | None:
    if not claims:
        return None
    requests = [
        Request(bench.tools.prompts["factuality/quiz"], {"claim": claim}) for claim in claims
    ]
    shares = []
    for question in bench.tools.model.generate(requests, _QUIZ_TOKENS, one_line=True):
        drawn = bench.policy.sample([(question,)] * _QUIZ_SAMPLES, _QUIZ_TOKENS, bench.seed)
        shares.append(largest_agreeing_share(drawn))
    return round(mean(shares), 2)


def _graded(tools: Toolbox, topic: Topic, answers: Sequence[str]) -> list[Scored]:
    template = tools.prompts["factuality/judge"]
    requests = {
        answer: Request(template, {"question": topic.prompt, "answer": answer})
        for answer in answers
    }
    chances = judge(tools.model, requests).values if requests else {}
    # In tenths, as a judge would mark: a finer difference is noise, and not a preference.
    return [Scored(answer, round(chance, 1)) for answer, chance in chances.items()]


def _overlap(first: set[str], second: set[str]) -> float:
    return len(first & second) / (len(first | second) or 1)
