"""Telling a question's type."""

from collections.abc import Mapping

from potard.exams import wording
from potard.exams.question import Question, QuestionType
from potard.exams.wording import Count
from potard.records import Detection
from potard.tools.answer_count import chance_of_one

_BY_CONVENTION = 0.98


def detect(question: Question, weights: Mapping[str, float] | None = None) -> Detection:
    """The file decides, then explicit wording, then the classifier (`weights`, or the shipped)."""
    french = wording.is_french(question)
    stated = wording.stated_count(question.stem)
    if question.single is not None:
        single, chance = question.single, 1.0 if question.single else chance_of_one(question)
        reason = f"the file declares {'one answer' if single else 'several answers'}"
    elif stated:
        single, chance = stated[0] is Count.ONE, chance_of_one(question, weights)
        reason = f'the stem says "{stated[1]}"'
    elif french:
        chance = chance_of_one(question, weights)
        single, reason = chance >= 0.5, f"the classifier gives one answer a {chance:.0%} chance"
    else:
        single, chance = True, _BY_CONVENTION
        reason = "an English question has one answer unless it says otherwise"
    if cue := wording.negative_cue(question.stem):
        reason += f'; "{cue}" asks for what is false'
    return Detection(
        type=QuestionType.of(single=single, negative=cue is not None),
        one_answer=max(chance, 0.5) if single else min(chance, 0.5),
        reason=reason,
        language="fr" if french else "en",
        topic=wording.topic(question.stem),
    )
