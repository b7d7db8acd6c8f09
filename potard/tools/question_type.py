"""Telling a question's type."""

from potard.exams import wording
from potard.exams.claims import Claims
from potard.exams.question import Question, QuestionType
from potard.exams.wording import Count
from potard.records import Detection
from potard.tools.answer_count import chance_of_one


def detect(question: Question, chance: float | None = None) -> Detection:
    """The file decides, then explicit wording, then a classifier's `chance` of one answer."""
    claims = Claims.of(question)
    french = wording.is_french(question)
    chance = chance_of_one(question) if chance is None else chance
    stated = wording.stated_count(claims.stem)
    if question.single is not None:
        single = question.single
        reason = f"the file declares {'one answer' if single else 'several answers'}"
    elif claims.combinations:
        single, reason = True, "the options combine numbered statements"
    elif stated:
        single = stated[0] is Count.ONE
        reason = f'the stem says "{stated[1]}"'
    elif not french:
        single, reason = True, "an English question has one answer unless it says otherwise"
    else:
        single = None
        reason = f"the classifier gives one answer a {chance:.0%} chance"
    if cue := wording.negative_cue(claims.stem):
        reason += f'; "{cue}" asks for what is false'
    return Detection(
        type=QuestionType.of(
            single=chance >= 0.5 if single is None else single, negative=bool(cue)
        ),
        one_answer=chance if single is None else 1 if single else min(chance, 0.5),
        reason=reason,
        language="fr" if french else "en",
        topic=wording.topic(claims.stem),
    )
