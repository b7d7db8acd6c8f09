import json
import unicodedata

import pytest

from potard import PotardError, read_exam
from potard.exams.formats import deft, parse_exam
from tests.material import EXAM


@pytest.mark.parametrize("text", ["1;A|C\n", "Mes réponses\nid,answers\n\n1, a|c\n", "1\tCA"])
def test_deft_file_is_read_however_it_is_typed(text):
    assert deft.parse_choices(text, read_exam(EXAM), "f") == {"1": {"a", "c"}}


@pytest.mark.parametrize(
    ("text", "cause"),
    [("1;a\n1;b", "answered twice"), ("99;a", 'no question "99"'), ("1;f", "options are A, B")],
)
def test_bad_deft_file_is_refused(text, cause):
    with pytest.raises(PotardError, match=cause):
        deft.parse_choices(text, read_exam(EXAM), "f")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_encoding_and_line_ends_do_not_matter(tmp_path, encoding):
    path = tmp_path / "exam.txt"
    path.write_bytes(EXAM.read_text("utf-8").replace("\n", "\r\n").encode(encoding))
    assert read_exam(path) == read_exam(EXAM)


def test_decomposed_accents_and_hard_spaces_do_not_matter():
    text = unicodedata.normalize("NFD", EXAM.read_text("utf-8")).replace(" ", "\u00a0")
    assert parse_exam(text, "exam.txt") == read_exam(EXAM)


def test_openbookqa_declares_one_answer_and_frenchmedmcqa_does_not():
    choices = [{"label": "A", "text": "ice"}, {"label": "B", "text": "steam"}]
    english = {
        "id": "e",
        "question": {"stem": "Cold water is", "choices": choices},
        "answerKey": "A",
    }
    french = {"id": "f", "question": "Le fer", "answers": {"a": "x", "b": "y"}, "type": "simple"}
    exam = parse_exam(json.dumps([english, french | {"correct_answers": ["b"]}]))
    assert [question.single for question in exam.questions] == [True, None]
    assert exam.keys == {"e": {"a"}, "f": {"b"}}


def test_markdown_fence_is_ignored():
    exam = parse_exam('```json\n{"stem": "s", "options": ["x", "y"]}\n```')
    assert exam.questions[0].options == {"a": "x", "b": "y"}


def test_repeated_id_keeps_both_questions():
    exam = parse_exam('{"id": 7, "stem": "s", "options": ["x", "y"]}\n' * 2)
    assert [question.id for question in exam.questions] == ["7", "7#2"]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('{"options": ["x", "y"]}', 'line 3: expected an object with a "stem"'),
        ('{"stem": "s", "options": {"1": "x", "b": "y"}}', "line 3: options: labels must be"),
        ('{"stem": "s", "options": {"a": "x", "\\ud800": "y"}}', "labels must be"),
        ('{"question": {"stem": "s", "choices": [{"label": 1.5, "text": "x"}]}}', "not 1"),
        ('{"stem": }', "line 3: bad JSON"),
        ('{"stem": ' + "[" * 100_000, "line 3: JSON too deep"),
    ],
    ids=range(6),
)
def test_bad_record_is_named_by_its_line(line, cause):
    with pytest.raises(PotardError, match=cause):
        parse_exam('{"stem": "s", "options": ["x", "y"]}\n\n' + line)


def test_headqa_and_mediqal_are_read():
    answers = [{"aid": 1, "atext": "x"}, {"aid": 2, "atext": "y"}]
    paper = {"data": [{"qid": "7", "qtext": "Which?", "ra": "2", "answers": answers}]}
    exam = parse_exam(json.dumps({"exams": {"2015_F": paper}}))
    assert (exam.questions[0].single, exam.keys) == (True, {"2015_F-7": {"b"}})
    record = {"clinical_case": "Un cas.", "question": "Q", "answer_a": "x", "answer_b": "y"}
    exam = parse_exam(json.dumps(record | {"correct_answers": "A,B"}))
    assert (exam.questions[0].context, exam.keys) == ("Un cas.", {"1": {"a", "b"}})
