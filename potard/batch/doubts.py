"""The keys that Potard's answers cast the most doubt on."""

from collections.abc import Iterable, Mapping

from pydantic import BaseModel

from potard.exams.question import Keyed, Labels
from potard.records import Answer


class Doubt(Keyed):
    answer: Answer
    doubt: float


class Doubts(BaseModel):
    answered: int
    disputed: int
    """The questions whose key is not Potard's choice."""
    most_doubtful: list[Doubt]


def doubt(answer: Answer, key: Labels) -> float:
    """The widest gap between an option's chance and its key, or 0 if the choice is the key.

    One wrong tick is enough to spoil a key, so the answer's confidence would rank it too low.
    """
    gaps = (abs(chance - (label in key)) for label, chance in answer.probabilities.items())
    return 0 if key == set(answer.choice) else round(max(gaps, default=0), 4)


def find_doubts(items: Iterable[Keyed], answers: Mapping[str, Answer], count: int) -> Doubts:
    answered = [
        Doubt(**dict(item), answer=answer, doubt=doubt(answer, item.labels))
        for item in items
        if (answer := answers[item.question.id]).status == "ok"
    ]
    disputed = sorted((own for own in answered if own.doubt), key=lambda own: -own.doubt)
    return Doubts(answered=len(answered), disputed=len(disputed), most_doubtful=disputed[:count])
