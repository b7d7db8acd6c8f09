"""Scoring answers from a graph, with the thresholds of the QALD-10 study of language models."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from functools import partial
from statistics import median

from pydantic import BaseModel

from potard.exams.open_questions import OpenQuestion
from potard.exams.scoring import Figure
from potard.records import GraphAnswer, Value

Match = Callable[[str, Value], bool]

_NUMBER = re.compile(r"[+-]?\d+(?:\.\d+)?(?:[eE][+-]?\d+)?")
_MIDNIGHT = "T00:00:00Z"
# Near matches cost the product of the two sets' sizes. Past this, only exact ones count.
_MOST_COMPARISONS = 2500


class Rates(BaseModel):
    """Means over the questions, as percentages with their bootstrap 95% intervals."""

    questions: int
    precision: Figure
    recall: Figure
    f1: Figure


class GraphReport(BaseModel):
    """Overall, with the strictest threshold of each type."""

    questions: int
    f1: float
    overall: Rates
    by_type: dict[str, dict[str, Rates]]
    """By the type of the expected answer, then by threshold."""
    with_results: int
    errors: dict[str, int]
    median_seconds: float
    slowest_seconds: float


def substring_distance(wanted: str, text: str) -> int:
    """The fewest edits that turn `wanted` into some part of `text`."""
    row = [0] * (len(text) + 1)
    for done, letter in enumerate(wanted, 1):
        above, row = row, [done]
        for n, other in enumerate(text):
            row.append(min(above[n] + (letter != other), above[n + 1] + 1, row[n] + 1))
    return min(row)


def _hit(rank: int, key: str, value: Value) -> bool:
    return key in value.iris[:rank]


def _near_number(share: float, key: str, value: Value) -> bool:
    is_number = _NUMBER.fullmatch(value.text) is not None
    return is_number and abs(float(value.text) - float(key)) <= share * abs(float(key))


def _near_text(share: float, key: str, value: Value) -> bool:
    wanted = key.removesuffix(_MIDNIGHT).lower()
    # The study divides the distance by twice the length.
    return substring_distance(wanted, value.text.lower()) <= share * 2 * len(wanted)


_THRESHOLDS: dict[str, dict[str, Match]] = {
    "boolean": {"exact": lambda key, value: key == value.text},
    "entity": {f"hit@{rank}": partial(_hit, rank) for rank in (1, 3, 10)},
    "number": {f"within {share:.0%}": partial(_near_number, share) for share in (0.1, 0.5)},
    "literal": {f"within {share:.0%}": partial(_near_text, share) for share in (0.05, 0.1)},
}


def type_of(key: Sequence[str]) -> str:
    if key and set(key) <= {"true", "false"}:
        return "boolean"
    if all(re.match(r"https?://|urn:", answer) for answer in key):
        return "entity"
    return "number" if all(map(_NUMBER.fullmatch, key)) else "literal"


def rates(
    key: Sequence[str], values: Sequence[Value], match: Match | None = None
) -> tuple[float, float, float]:
    """Precision, recall and F1. No answer is right only where none is expected."""
    if not key or not values:
        return (float(not key and not values),) * 3
    match = match or next(iter(_THRESHOLDS[type_of(key)].values()))
    wanted = set(key)
    pairs = {
        (k, n) for n, value in enumerate(values) for k in wanted & {value.text, *value.iris[:1]}
    }
    if len(key) * len(values) <= _MOST_COMPARISONS:
        pairs |= {(k, n) for k in key for n, value in enumerate(values) if match(k, value)}
    precision = len({n for _, n in pairs}) / len(values)
    recall = len({k for k, _ in pairs}) / len(key)
    return precision, recall, 2 * precision * recall / (precision + recall or 1)


def report_on_graph(
    questions: Sequence[OpenQuestion], answers: Sequence[GraphAnswer]
) -> GraphReport:
    pairs = list(zip(questions, answers, strict=True))
    groups = defaultdict(list)
    for question, answer in pairs:
        groups[type_of(question.key)].append((question, answer))
    overall = _summary(pairs, None)
    seconds = [answer.seconds for answer in answers]
    return GraphReport(
        questions=len(pairs),
        f1=overall.f1.value,
        overall=overall,
        by_type={
            kind: {name: _summary(groups[kind], match) for name, match in thresholds.items()}
            for kind, thresholds in _THRESHOLDS.items()
            if kind in groups
        },
        with_results=sum(bool(answer.values) for answer in answers),
        errors=Counter(answer.error for answer in answers if answer.error),
        median_seconds=round(median(seconds), 3),
        slowest_seconds=max(seconds),
    )


def _summary(pairs: Sequence[tuple[OpenQuestion, GraphAnswer]], match: Match | None) -> Rates:
    columns = zip(*(rates(q.key, answer.values, match) for q, answer in pairs), strict=True)
    precision, recall, f1 = map(Figure.mean, columns)
    return Rates(questions=len(pairs), precision=precision, recall=recall, f1=f1)
