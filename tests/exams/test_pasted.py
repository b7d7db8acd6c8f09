from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from potard import PotardError
from potard.exams.formats import parse_exam, parse_question
from tests.material import cases


@pytest.mark.parametrize("case", cases("pasted-questions"))
def test_pasted_question_is_read(case):
    exam = parse_exam(case["text"])
    (question,) = exam.questions
    assert (question.stem, question.options) == (case["stem"], case["options"])
    assert (sorted(exam.keys.get("1", ())) or None) == case["key"]


def test_paper_keeps_its_case_and_statements_and_drops_its_title():
    first, second = parse_exam(
        "Annales 2020\n\n1. Lesquels ?\n1. Le fer\n2. Le zinc\nA. 1\nB. 1+2\nRéponse : B\n\n"
        "Un homme tousse.\nQCM 2 : Que faire ?\nA. Rien\nB. Une radio"
    ).questions
    assert (first.context, first.stem) == (None, "Lesquels ?\n1. Le fer\n2. Le zinc")
    assert (second.context, second.stem) == ("Un homme tousse.", "Que faire ?")


@pytest.mark.parametrize(
    "key",
    [
        "Réponse : B",
        "Answer: B because it is",
        "Réponse B",
        "La bonne réponse est B.",
        "Rép. : b",
        "Réponse :\nB",
        "Ans: B",
        "Correct option: B",
        "Answer: B) A grey metal",
        "Answer: B (A is wrong)",
        "Réponse : B - A. niger non",
        "Explication : B est vraie.\nRéponse : B",
    ],
)
def test_key_never_leaks_into_an_option(key):
    exam = parse_exam(f"Lequel ?\nA. Le fer\nB. Le zinc\n{key}")
    assert exam.questions[0].options["b"] == "Le zinc"
    assert exam.keys == {"1": {"b"}}


def test_key_on_the_same_line_is_not_part_of_the_last_option():
    exam = parse_exam("5-FU treats? (a) Gout (b) Cancer Answer: B")
    (question,) = exam.questions
    assert (question.stem, question.options["b"], exam.keys) == (
        "5-FU treats?",
        "Cancer",
        {"1": {"b"}},
    )


def test_explanation_is_not_taken_for_the_next_stem():
    exam = parse_exam(
        "1. Lequel ?\nA. Le fer\nB. Le zinc\nRéponse : B\nLe zinc est un métal.\nIl est gris.\n\n"
        "2. Et là ?\nA. Oui\nB. Non"
    )
    assert [(q.context, q.stem) for q in exam.questions] == [(None, "Lequel ?"), (None, "Et là ?")]


def test_wrapped_species_name_is_not_an_option():
    question = parse_question("Lequel ?\nA. Une toxine\nB. Une infection à\nE. coli\nC. Un virus")
    assert question.options["b"] == "Une infection à E. coli"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Bonjour", "holds no question"),
        ("Lequel ?\nA. Seul", "2 to 26 options, not 1"),
        ("A. Un\nB. Deux", "has no text"),
        ("Lequel ?\nA. Un\nB. Deux\nD. Quatre", "line 4: option D follows option B"),
        ("Lequel ?\nA. Un\nB. Deux\nRéponse : F", 'the key is "F" but the options are A, B'),
        ("Un ?\nA. x\nB. y\n\nDeux ?\nA. x\nB. y", "holds 2 questions"),
        ("x" * 50_000, "over 40000 characters"),
    ],
    ids=range(7),
)
def test_bad_text_is_refused_with_its_cause(text, cause):
    with pytest.raises(PotardError, match=cause):
        parse_question(text)


words = st.lists(
    st.sampled_from(["fer", "[H+]", "0,9", "Gram", "où", "β", "=3"]), min_size=1, max_size=4
)
questions = st.tuples(words.map(" ".join), st.lists(words.map(" ".join), min_size=2, max_size=26))


@given(
    st.lists(questions, min_size=1, max_size=4),
    st.sampled_from(["{}. ", "{}) ", "({}) ", "- {}. ", "{}- ", "{} : "]),
    st.sampled_from([str.upper, str.lower]),
    st.sampled_from(["\n", "\r\n", "\n\n"]),
    st.booleans(),
)
def test_any_layout_of_a_paper_reads_back(paper, marker, case, newline, keyed):
    lines = []
    for number, (stem, options) in enumerate(paper, 1):
        lines.append(f"{number}. Que dire de {stem} ?")
        lines += [marker.format(case(chr(97 + n))) + text for n, text in enumerate(options)]
        lines += ["Réponse : A, B"] * keyed
    exam = parse_exam(newline.join(lines))
    read = [(question.stem, list(question.options.values())) for question in exam.questions]
    assert read == [(f"Que dire de {stem} ?", options) for stem, options in paper]
    assert list(exam.keys.values()) == [{"a", "b"}] * len(paper) * keyed


@given(
    st.lists(
        st.sampled_from(["A. ", "B) ", "(a) ", "1. ", "\n", "x", "Réponse : ", '{"', "[", "İ. "])
    )
)
def test_any_text_gives_an_exam_or_a_clean_error(pieces):
    with suppress(PotardError):
        assert all(len(q.options) >= 2 for q in parse_exam("".join(pieces)).questions)
