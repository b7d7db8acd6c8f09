import csv

import pytest
from hypothesis import given
from hypothesis import strategies as st

from potard import Question
from potard.exams.formats import anki, deft, gift, parse_exam, structured, table
from potard.exams.question import Exam

syntax = st.sampled_from(
    [*"=+-@'\"\\{}~#:;,|\t\n%<&", "//", "::", "[html]", "\\n", "->", "A. ", "T"]
)
texts = (
    st.lists(syntax | st.text(max_size=5), min_size=1, max_size=5).map("".join).filter(str.split)
)


@st.composite
def exams(draw):
    questions, keys = [], {}
    for number in range(draw(st.integers(1, 4))):
        options = draw(st.dictionaries(st.sampled_from("abcdez"), texts, min_size=2))
        question = Question(
            id=f"q;{number}",
            stem=draw(texts),
            options=options,
            context=draw(st.none() | texts),
            single=draw(st.none() | st.booleans()),
            picture=draw(st.booleans()),
        )
        questions.append(question)
        if key := draw(st.frozensets(st.sampled_from(sorted(options)))):
            keys[question.id] = key
    return Exam("exam", tuple(questions), keys)


@pytest.mark.parametrize(
    "write",
    [structured.write_jsonl, table.write_csv, gift.write_gift, lambda e: anki.write_anki(e, {})],
    ids=["jsonl", "csv", "gift", "anki"],
)
@given(exams())
def test_writing_then_reading_is_the_identity(write, exam):
    assert parse_exam("".join(write(exam)), "exam") == exam


@given(exams())
def test_deft_reads_back_unchanged(exam):
    choices = deft.parse_choices("".join(deft.write_choices(exam, exam.keys)), exam, "f")
    assert {name: choice for name, choice in choices.items() if choice} == exam.keys


def test_csv_cell_is_never_a_formula():
    exam = parse_exam("=1+1 ?\nA. @SUM(A1)\nB. -3\nRéponse : B")
    _, row = csv.reader(table.write_csv(exam))
    assert row == ["1", "", "'=1+1 ?", "'@SUM(A1)", "'-3", "b"]


def test_gift_escapes_its_syntax_and_weighs_several_answers():
    exam = parse_exam("Où {x} ?\nA. a=b\nB. ~c\nC. d\nRéponse : A, B")
    assert "".join(gift.write_gift(exam)) == (
        "::1::[plain]Où \\{x\\} ? {\n"
        "\t~%50%[plain]a\\=b\n\t~%50%[plain]\\~c\n\t~%-100%[plain]d\n}\n\n"
    )


def test_anki_card_has_the_key_and_evidence_on_its_back_and_no_markup_of_the_users():
    exam = parse_exam("Est-ce <script> ?\nA. [sound:x.mp3]\nB. Non\nRéponse : B")
    *_, (front, back, *_) = csv.reader(anki.write_anki(exam, {"1": {"b": "a < b"}}), delimiter="\t")
    assert (
        front == "<h4>Est-ce &lt;script&gt; ?</h4><div>A. &#91;sound:x.mp3]</div><div>B. Non</div>"
    )
    assert back == "<h4>B</h4><div>✔ B. Non</div><blockquote>a &lt; b</blockquote>"
