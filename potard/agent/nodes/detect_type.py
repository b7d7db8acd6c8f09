from potard.agent.state import State
from potard.exams.question import Question, QuestionType
from potard.records import Update
from potard.tools.classifier.classifier import Chances
from potard.tools.classifier.reading import Reading
from potard.tools.question_type import detect
from potard.tools.toolbox import Toolbox


def detect_type(state: State, tools: Toolbox) -> Update:
    """Tell how many options the question expects, and whether the true or the false ones."""
    if tools.settings.classifier == "wording":
        return Update(detection=detect(state.question))
    (chances,) = tools.classifier("types").classify([reading(state.question)])
    return Update(detection=detect(state.question, chance_of_single(chances)))


def reading(question: Question) -> Reading:
    return Reading(question.stem)


def chance_of_single(chances: Chances) -> float:
    # Never quite certain, which would rule answers out.
    return min(max(sum(chances[kind] for kind in QuestionType if kind.single), 0.01), 0.99)
