import pytest

from potard import Potard
from tests.material import ScriptedChat, fixed

ONE, SEVERAL = "Laquelle est exacte ?", "Lesquelles sont exactes ?"


def decide(text, truth, about="truth", **settings):
    return Potard(strategy="fixed", plugins={"fixed": fixed(truth, about)}, **settings).ask(text)


def test_objective_changes_the_set():
    text, truth = SEVERAL + " (a) w (b) x (c) y (d) z", [0.7, 0.7, 0.5, 0.3]
    assert decide(text, truth).choice == ["a", "b"]
    assert decide(text, truth, objective="hamming").choice == ["a", "b", "c"]


def test_stem_that_asks_for_one_answer_gets_one_whatever_the_scores():
    answer = decide(ONE + " (a) x (b) y (c) z", [0.99, 0.999, 0.9], objective="hamming")
    assert answer.choice == ["b"]
    assert (
        answer.probabilities["b"]
        == answer.confidence
        == pytest.approx(999 / (99 + 999 + 9), abs=1e-3)
    )


@pytest.mark.parametrize(
    ("pointer", "truth", "choice"),
    [
        ("Aucune de ces réponses n'est exacte", [0.001, 0.001, 0.001, 0], "d"),
        ("Aucune de ces réponses n'est exacte", [0.001, 0.9, 0.001, 1], "b"),
        ("All of the above", [0.999, 0.999, 0.999, 0], "d"),
        ("All of the above", [0.999, 0.001, 0.001, 1], "a"),
    ],
)
def test_none_and_all_of_the_above_follow_from_the_other_options(pointer, truth, choice):
    answer = decide(f"{ONE} (a) x (b) y (c) z (d) {pointer}", truth)
    assert answer.choice == [choice]
    assert sum(answer.probabilities.values()) == pytest.approx(1, abs=1e-3)


def test_model_that_writes_none_of_the_above_is_followed():
    text = "Which one? (a) x (b) y (c) None of these"
    assert decide(text, [0, 0, 1], about="chosen").choice == ["c"]


@pytest.mark.parametrize(("asked", "choice"), [("exactes", "b"), ("fausses", "d")])
def test_numbered_statements_are_judged_and_then_combined(asked, choice):
    text = (
        f"Quelles propositions sont {asked} ? Sont des métaux :\n1. Le fer\n2. Le néon\n"
        "3. Le zinc\nA. 1+2\nB. 1+3\nC. 1, 2 et 3\nD. 2"
    )
    chat = ScriptedChat(script=lambda turn: 0.05 if "néon" in turn else 0.95)
    trace = Potard(chat_model=chat, strategy="verdict").trace(text)
    assert len(trace.steps[2].calls) == 3
    assert (trace.answer.choice, list(trace.answer.probabilities)) == ([choice], list("abcd"))


def test_answer_says_when_it_is_a_guess():
    answer = Potard(preset="quick").ask(ONE + " (a) w (b) x (c) y (d) z")
    assert (answer.confidence, answer.guess, answer.calibrated) == (0.25, True, False)
