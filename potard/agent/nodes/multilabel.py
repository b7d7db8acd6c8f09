from potard.agent.state import State
from potard.agent.strategy import Strategy
from potard.exams.question import Question
from potard.records import Scores
from potard.tools.classifier.reading import Reading
from potard.tools.toolbox import Toolbox

LABELS = ("left", "chosen")
# With these bounds, every option of a usual question is within an encoder's 512 tokens.
_STEM_CHARACTERS = 600
_OPTIONS_CHARACTERS = 1000


def multilabel(state: State, tools: Toolbox) -> Scores:
    """Have a trained encoder read the whole question, and score each option at its letter."""
    question = state.question
    (judged,) = tools.classifier("multilabel").label([reading(question)])
    values = {k: chances["chosen"] for k, chances in zip(question.options, judged, strict=True)}
    return Scores(about="chosen", values=values)


def reading(question: Question) -> Reading:
    text = " ".join(filter(None, [question.context, question.stem]))[-_STEM_CHARACTERS:]
    marks = []
    for label, option in question.options.items():
        marks.append(len(text) + 1)
        text += f" {label.upper()}) {option[: _OPTIONS_CHARACTERS // len(question.options)]}"
    return Reading(text, marks=tuple(marks))


strategy = Strategy(multilabel, uses_model=False, trained=lambda _: "multilabel")
