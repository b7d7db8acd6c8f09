import pytest
from hypothesis import given
from hypothesis import strategies as st

from potard import Question, read_exam
from potard.exams.formats import parse_exam
from potard.exams.wording import topic
from potard.tools.question_type import detect
from potard.training.answer_count import fit, hits
from tests.material import EXAM, cases


def detected(stem, **fields):
    return detect(Question(stem=stem, options={"a": "x", "b": "y"}, **fields))


@pytest.mark.parametrize(
    "case",
    [
        *cases("question-types"),
        {"stem": "Lequel (lesquels) n'est (ne sont) pas un métal ?", "type": "multiple-negative"},
        {"stem": "Quel traitement pour un patient ne tolérant pas le fer ?", "type": "single"},
        {"stem": "Which drug treats gout not controlled by diet?", "type": "single"},
        {
            "stem": "Toutes sont vraies, à l'exception d'une seule. Laquelle ?",
            "type": "single-negative",
        },
        {"stem": "Toutes sont exactes sauf deux. Lesquelles ?", "type": "multiple-negative"},
        {"stem": "Quelle est la proposition non exacte ?", "type": "single-negative"},
        {"stem": "Aspirin does not cause:", "type": "single-negative"},
        {"stem": "Which of the following are beta blockers?", "type": "multiple"},
        {"stem": "Quel est le risque si la mère n'est pas atteinte ?", "type": "single"},
        {"stem": "Which drug should be given to a man who cannot swallow?", "type": "single"},
    ],
)
def test_wording_decides(case):
    assert detected(case["stem"]).type == case["type"]


def test_declared_single_answer_is_believed():
    detection = detected("Quelles sont les propositions fausses ?", single=True)
    assert (detection.type, detection.one_answer) == ("single-negative", 1)


def test_classifier_decides_when_the_wording_does_not():
    options = {"a": "Des acouphènes", "b": "Une acidose métabolique", "c": "Un ulcère gastrique"}
    detection = detect(Question(stem="Les salicylés peuvent provoquer :", options=options))
    assert detection.type == "multiple"
    assert 0 < detection.one_answer < 0.5
    assert "classifier" in detection.reason


def test_sample_has_all_four_types():
    assert len({detect(question).type for question in read_exam(EXAM).questions}) == 4


@pytest.mark.parametrize(
    ("stem", "expected"),
    [
        ("Parmi ces propositions, une seule est fausse. Laquelle ? Le lithium :", "Le lithium"),
        ("Cochez la (les) réponse(s) inexacte(s) concernant l'œsophage.", "concernant l'œsophage"),
        ("Lequel de ces ions n’est pas un cation ?", "Lequel de ces ions est un cation ?"),
        ("Which of these is NOT a metal?", "Which of these is a metal?"),
        ("Which animal can't fly?", "Which animal can fly?"),
        ("Le furosémide n'est pas :", "Le furosémide est"),
        ("Tous sont des diurétiques, à l'exception de :", "Tous sont des diurétiques"),
        ("Les fausses membranes sont", "Les fausses membranes sont"),
    ],
)
def test_topic_has_no_instruction_or_negation(stem, expected):
    assert topic(stem) == expected


@given(st.text(max_size=60))
def test_topic_adds_nothing_to_a_stem(stem):
    assert set(topic(stem)) <= set(stem) | {" "}


def test_fitting_learns_a_way_of_asking():
    one, two = (
        "Le zinc est dosé par\nA. x\nB. y\nRéponse : A\n\n",
        "Le fer est lié à\nA. x\nB. y\nRéponse : AB\n\n",
    )
    exam = parse_exam((one + two) * 10)
    assert hits(exam, fit(exam)) == [1] * 20


def test_shipped_classifier_reaches_93_percent_on_dev(shared):
    outcomes = hits(read_exam(shared / "exams/frenchmedmcqa/dev.json"))
    assert sum(outcomes) / len(outcomes) >= 0.93
