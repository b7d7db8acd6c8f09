import json
import random

import pytest

from potard import Potard, PotardError, Question, Scores, Strategy, compare, score
from potard.display.answers import citation_view
from potard.exams.formats import parse_exam
from potard.exams.question import Exam
from tests.material import EXAM, OPIOID, ScriptedChat, fixed

PAPER = """
1. Concernant la digoxine, quelle proposition est fausse ?
A. Elle ralentit le cœur
B. Elle est éliminée par la bile
C. Elle augmente la contractilité myocardique
Réponse : B
"""
OPTIONS = """
A. Elle est éliminée par la bile
B. Elle ralentit le cœur
C. Elle diminue la contractilité myocardique
"""


def invented(size, seed=0):
    """Questions whose right option is the one that says "vrai"."""
    draw, questions, keys = random.Random(seed), [], {}
    for number in range(size):
        key = draw.choice("abcd")
        options = {k: f"{'vrai' if k == key else 'faux'} {seed} {number} {k}" for k in "abcd"}
        questions.append(Question(id=str(number), stem="Laquelle est exacte ?", options=options))
        keys[str(number)] = frozenset(key)
    return Exam("invented", tuple(questions), keys)


def reader(chance):
    """A member that gives this chance to the right option."""

    def judge(state, _tools):
        values = {k: chance if "vrai" in text else 1 - chance for k, text in state.claims.items()}
        return Scores(about="truth", values=values)

    return Strategy(judge, uses_model=False)


@pytest.fixture
def potard():
    potard = Potard(preset="quick", strategy="precedent")
    potard.learn(parse_exam(PAPER, "annales.txt"))
    return potard


def test_precedent_undoes_the_papers_negation_and_cites_it(potard):
    answer = potard.ask("Laquelle est exacte sur la digoxine ?" + OPTIONS)
    assert answer.choice == ["b"]
    assert "this was false in question 1 of annales.txt" in citation_view(answer.precedents["a"])
    assert "this was true in question 1 of annales.txt" in citation_view(answer.precedents["b"])


def test_opposite_direction_counts_against_an_option(potard):
    scores = potard.trace("La digoxine :" + OPTIONS).steps[2].update.scores["precedent"]
    assert scores.values["c"] < 0.5 < scores.values["b"]


def test_precedent_picks_the_false_option_of_a_negative_question(potard):
    text = "Laquelle est fausse sur la digoxine ? (a) Ralentit le cœur (b) Éliminée par la bile"
    assert potard.ask(text).choice == ["b"]


def test_question_never_sees_its_own_key(potard, tmp_path):
    retyped = parse_exam(
        "CONCERNANT LA DIGOXINE quelle proposition est fausse\nA. Elle est eliminee par la bile.\n"
        "B. Elle ralentit le coeur\nC. Elle augmente la contractilité myocardique\nRéponse : A"
    )
    run = potard.run(retyped, tmp_path / "run")
    scores = run.traces()["1"].steps[2].update.scores["precedent"]
    assert set(scores.values.values()) == {0.5}
    for name in ("for", "against", "like_true", "like_false", "terms"):
        assert set(scores.signals[name].values()) == {0}
    assert score(run).left_out == 1


def test_nearest_precedent_is_an_example_except_for_itself(potard):
    direct = Potard(
        chat_model=ScriptedChat(script=lambda _: "A"), strategy="direct", home=potard.home
    )
    near = direct.trace("Laquelle est fausse sur la digoxine ?" + OPTIONS).steps[2].calls[0]
    assert "C. Elle augmente la contractilité myocardique\n\n[assistant]\nB\n" in near.prompt
    assert direct.trace(PAPER).steps[2].calls[0].prompt.count("digoxine") == 1


def test_learning_twice_changes_nothing_and_a_corrected_key_counts(potard):
    store = potard.tools.precedents
    before = (store.state, store.all(), store.fits())
    assert potard.learn(parse_exam(PAPER, "copy.txt")).changed == 0
    assert (store.state, store.all(), store.fits()) == before
    assert potard.learn(parse_exam(PAPER.replace(": B", ": A"), "annales.txt")).changed == 1
    assert not potard.ask("La digoxine :" + OPTIONS).precedents["b"].true
    potard.learn(forget=["annales.txt"])
    assert (potard.ask("La digoxine :" + OPTIONS).precedents, store.fits()) == ({}, {})


def test_edited_file_replaces_its_own_questions_and_no_others(tmp_path):
    potard, paths = Potard(preset="quick"), [tmp_path / year / "annales.txt" for year in "12"]
    for path, dose in zip(paths, ("1,5", "15"), strict=True):
        path.parent.mkdir()
        path.write_text(PAPER.replace("le cœur", f"à {dose} mg"), "utf-8")
    potard.learn(*paths)
    paths[0].write_text(PAPER, "utf-8")
    potard.learn(paths[0])
    options = [precedent.question.options["a"] for precedent in potard.tools.precedents.all()]
    assert options == ["Elle ralentit à 15 mg", "Elle ralentit le cœur"]


def test_failing_model_spends_the_budget_and_is_reported():
    potard = Potard(chat_model=ScriptedChat(script=lambda _: 1 / 0), ensemble={"budget": 8})
    learned = potard.learn(invented(10))
    assert (learned.model_calls, len(learned.errors)) == (8, 2)


def test_exam_without_keys_is_refused(potard):
    with pytest.raises(PotardError, match="no key to learn from"):
        potard.learn(parse_exam(OPIOID))


def test_fit_finds_the_member_that_knows_and_calibrates_it(tmp_path):
    plugins = {"timid": reader(0.7), "loud": fixed([0.99, 0.1, 0.1, 0.1])}
    potard = Potard(preset="quick", plugins=plugins, ensemble={"members": list(plugins)})
    exam = invented(20, seed=1)
    before = potard.run(exam, tmp_path / "before")
    (validated,) = potard.learn(invented(300)).cross_validated.values()
    after = potard.run(exam, tmp_path / "after")
    assert score(before).emr < 50
    assert validated.emr == score(after).emr == 100
    assert all(answer.calibrated and not answer.guess for answer in after.answers().values())
    assert (
        score(after).calibration_error["options"] < score(before).calibration_error["options"] / 2
    )
    difference = compare(before, after)
    assert (difference.emr, difference.lost) == (100 - score(before).emr, [])
    assert {flip.id for flip in difference.gained} == {
        q for q in exam.keys if exam.keys[q] != {"a"}
    }
    with pytest.raises(PotardError, match="differs in: precedents"):
        potard.run(exam, tmp_path / "before")


def test_model_keeps_to_its_budget_and_is_skipped_once_it_cannot_matter():
    turns = []
    chat = ScriptedChat(script=lambda turn: turns.append(turn) or (0.6 if "vrai" in turn else 0.5))
    ensemble = {"members": ["verdict", "knows"], "budget": 42}
    potard = Potard(chat_model=chat, plugins={"knows": reader(0.9)}, ensemble=ensemble)
    assert potard.learn(invented(60)).model_calls == len(turns) == 40
    assert [step.node for step in potard.trace(invented(1, seed=1).questions[0]).steps[2:]] == [
        "knows",
        "aggregate",
    ]
    assert potard.trace("Laquelle est exacte ? (a) w (b) x (c) y (d) z").steps[-2].node == "verdict"


def test_model_that_was_never_fitted_leads(potard):
    chat = ScriptedChat(script=lambda turn: 0.95 if "bile" in turn else 0.05)
    answer = Potard(chat_model=chat, home=potard.home).ask(
        "Laquelle est exacte sur la digoxine ?" + OPTIONS
    )
    assert (answer.strategy, answer.choice, answer.calibrated) == ("ensemble", ["a"], False)


@pytest.mark.usefixtures("with_notes")
def test_learn_tune_and_compare_commands(cli, tmp_path):
    quick = ("--preset", "quick")
    assert "Precedents: 10" in cli("learn", EXAM, *quick).out
    assert json.loads(cli("learn", "--list", "--json").out) == {str(EXAM): 10}
    tuned = cli(
        "tune",
        EXAM,
        "--out",
        tmp_path / "tuned.toml",
        "--try",
        "precedent",
        "--try",
        "support",
        *quick,
    )
    assert "single: support has the best EMR" in tuned.out
    assert Potard(config=tmp_path / "tuned.toml").settings.strategy_for("single") == "support"
    (tmp_path / "a").write_text("1;c\n2;a")
    (tmp_path / "b").write_text("1;a\n2;a|d\n3;d")
    result = cli("compare", tmp_path / "a", tmp_path / "b", "--key", EXAM)
    for shown in ("Gained: 2", "2: A → A, D", "Lost: 1", "10.0 ["):
        assert shown in result.out
