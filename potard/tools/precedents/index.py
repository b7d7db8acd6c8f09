"""The precedents, arranged for search."""

import io
from dataclasses import dataclass

import numpy as np

from potard.exams.claims import Claims
from potard.exams.identity import origin
from potard.exams.question import Question
from potard.files import write_atomically
from potard.hashing import fingerprint
from potard.records import Citation, Detection
from potard.stores.precedents import Precedent, Precedents
from potard.terms import terms
from potard.tools.embedding.static import StaticEmbedder
from potard.tools.precedents.statement import Statement
from potard.tools.precedents.tfidf import Arrays, TermIndex
from potard.tools.question_type import detect
from potard.tools.sets import Array

# Part of the saved index's name: raise it when a change here, or in what it calls, alters it.
_VERSION = 2
_SPACES = ("topics", "wholes", "statements", "options")
_RELATED = 0.08
_WORTH_CITING = 0.5


@dataclass(frozen=True)
class Finding:
    """What the precedents say of one claim."""

    signals: dict[str, float]
    citation: Citation | None


class PrecedentIndex:
    """A question that is itself a precedent is left out of every search for it."""

    def __init__(self, store: Precedents, embedder: StaticEmbedder) -> None:
        self._store = store
        self._embedder = embedder
        name = fingerprint(repr((_VERSION, store.state, embedder.revision)), 16)
        path = store.folder / f"index-{name}.npz"
        if not path.exists():
            for stale in store.folder.glob("index-*.npz"):
                stale.unlink(missing_ok=True)
            content = io.BytesIO()
            np.savez(content, allow_pickle=False, **_arrange(store.all(), embedder))
            write_atomically(path, content.getvalue())
        with np.load(path) as saved:
            self._table = dict(saved)
        self._topics, self._wholes, self._statements, self._options = map(self._space, _SPACES)

    def _space(self, name: str) -> TermIndex:
        columns = (column for column in self._table if column.startswith(f"{name}."))
        return TermIndex({column.partition(".")[2]: self._table[column] for column in columns})

    def knows(self, question: Question) -> bool:
        return bool(np.any(self._table["identity"] == origin(question)))

    def nearest(self, question: Question, detected: Detection, count: int) -> list[Precedent]:
        """The most closely related precedents of the same type, the closest first."""
        related = self._relatedness(question, detected.topic) * (
            self._table["type"] == detected.type
        )
        best = np.argsort(-related, kind="stable")[:count]
        return [self._store.get(self._table["name"][n]) for n in best if related[n] > _RELATED]

    def judge(self, question: Question, topic: str, claims: list[str]) -> list[Finding]:
        table = self._table
        related = self._relatedness(question, topic)[table["owner"]]
        is_other = (table["identity"] != origin(question))[table["owner"]]
        meanings = np.clip(self._embedder.embed(claims) @ table["vectors"].T, 0, 1) ** 3 * related
        findings = []
        for claim, alike in zip(claims, meanings, strict=True):
            statement = Statement.of(topic, claim)
            # Statements that give other numbers neither agree nor disagree.
            comparable = np.isin(table["numbers"], [0, statement.numbers]) | (not statement.numbers)
            similar = self._statements.similarities(statement.terms) * is_other * comparable
            agrees = (table["direction"] == statement.direction) == table["true"]
            signals = {
                "for": similar.max(initial=0, where=agrees),
                "against": similar.max(initial=0, where=~agrees),
                "like_true": alike.max(initial=0, where=table["true"]),
                "like_false": alike.max(initial=0, where=~table["true"]),
                "terms": self._vote_by_term(claim, related),
            }
            findings.append(Finding({k: float(v) for k, v in signals.items()}, self._cite(similar)))
        return findings

    def _relatedness(self, question: Question, topic: str) -> Array:
        """How close each precedent's subject is to a question's."""
        by_topic = self._topics.similarities(terms(topic))
        by_whole = self._wholes.similarities(_whole(question, topic))
        return np.where(self._table["identity"] == origin(question), 0, (by_topic + by_whole) / 2)

    def _vote_by_term(self, claim: str, related: Array) -> float:
        """Whether the claim's terms were in true or in false options of related questions."""
        vote = 0.0
        for term, weight in self._options.weigh(terms(claim)).items():
            rows = self._options.holders(term)
            says = np.where(related[rows] > _RELATED, related[rows] ** 2, 0)
            vote += weight**2 * float(
                says @ (2 * self._table["true"][rows] - 1) / (says.sum() + 0.1)
            )
        return vote

    def _cite(self, similar: Array) -> Citation | None:
        if similar.max(initial=0) < _WORTH_CITING:
            return None
        row = int(similar.argmax())
        precedent = self._store.get(self._table["name"][self._table["owner"][row]])
        claim = Claims.of(precedent.question).texts[self._table["label"][row]]
        return Citation(
            statement=f"{detect(precedent.question).topic} — {claim}".strip(" —"),
            true=bool(self._table["true"][row]),
            paper=precedent.paper,
            number=precedent.number,
            similarity=round(float(similar[row]), 3),
        )


def _whole(question: Question, topic: str) -> list[str]:
    return terms(" ".join([topic, *Claims.of(question).texts.values()]))


def _arrange(precedents: list[Precedent], embedder: StaticEmbedder) -> Arrays:
    """Columns by question, columns by statement, and the term indexes, ready to be saved."""
    detections = [detect(precedent.question) for precedent in precedents]
    owners, labels, truths, texts = [], [], [], []
    for owner, precedent in enumerate(precedents):
        claims = Claims.of(precedent.question)
        for label, selected in claims.selected(precedent.labels).items():
            owners.append(owner)
            labels.append(label)
            truths.append(selected != detections[owner].type.negative)
            texts.append(claims.texts[label])
    statements = [
        Statement.of(detections[n].topic, text) for n, text in zip(owners, texts, strict=True)
    ]
    spaces = (
        [terms(detection.topic) for detection in detections],
        [_whole(p.question, d.topic) for p, d in zip(precedents, detections, strict=True)],
        [statement.terms for statement in statements],
        [terms(text) for text in texts],
    )
    return {
        "identity": np.array([origin(precedent.question) for precedent in precedents], str),
        "name": np.array([precedent.name for precedent in precedents], str),
        "type": np.array([detection.type.value for detection in detections], str),
        "owner": np.array(owners, int),
        "label": np.array(labels, str),
        "true": np.array(truths, bool),
        "direction": np.array([statement.direction for statement in statements]),
        "numbers": np.array([statement.numbers for statement in statements], np.int64),
        "vectors": embedder.embed(texts),
    } | {
        f"{space}.{name}": array
        for space, collection in zip(_SPACES, spaces, strict=True)
        for name, array in TermIndex.build(collection).arrays.items()
    }
