import json
import unicodedata

import openpyxl
import pytest

from potard import PotardError, read_exam
from tests.files import summary, write_xlsx

IRON = ("Où est le fer, surtout ?", ["Le foie", "L'œil", "La rate"], "ac")
ZINC = ("Et le zinc ?", ["L'os", "La peau", "Le sang"], "b")
ROWS = [[stem, *options, key.upper()] for stem, options, key in (IRON, ZINC)]
HEADER = ["Question", "A", "B", "C", "Réponse"]


def lines(rows, separator=";"):
    return "".join(separator.join(row) + "\n" for row in rows)


@pytest.fixture
def read(tmp_path):
    def read(text, name="exam.csv", encoding="utf-8", **options):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return read_exam(tmp_path / name, **options)

    return read


@pytest.mark.parametrize(
    "header",
    [
        HEADER,
        ["ÉNONCÉ", "Proposition A", "Proposition B", "Proposition C", "Bonne(s) réponse(s)"],
        ["question_text", "option1", "option2", "option3", "Correct answer"],
        ["question", "answers.a", "answers.b", "answers.c", "correct_answers"],
        ["Intitulé", "Réponse A", "Réponse B", "Réponse C", "Corrigé"],
    ],
)
@pytest.mark.parametrize("order", [(0, 1, 2, 3, 4), (4, 3, 0, 2, 1)])
def test_header_is_read_in_either_language_and_any_order(read, header, order):
    rows = [[row[n] for n in order] for row in [header, *ROWS]]
    assert summary(read(lines(rows))) == [IRON, ZINC]


CLEAN = lines([HEADER, *ROWS])


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (CLEAN, "utf-8-sig"),
        (CLEAN.replace("\n", "\r\n"), "cp1252"),
        (CLEAN.replace(";", "\t"), "utf-16"),
        ("Annales 2024;;;;\n;;;;\n" + CLEAN.replace("\n", "\n\n;;;;\n"), "utf-8"),
        (unicodedata.normalize("NFD", CLEAN).replace(" ", "\u00a0"), "utf-8"),
        (lines([[f'"{cell}"' for cell in row] for row in [HEADER, *ROWS]], ", "), "utf-8"),
        (lines([["", *row, ""] for row in [HEADER, ["---"] * 5, *ROWS]], " | "), "utf-8"),
        (lines(ROWS), "utf-8"),
        ("Annales 2024\n\n" + lines(ROWS), "utf-8"),
        (lines([["7f3a", *ROWS[0][:4], "a|c", "2"], ["9b1", *ROWS[1], "1"]], "\t"), "utf-8"),
    ],
    ids=range(10),
)
def test_table_is_read_however_it_was_saved(read, text, encoding):
    assert summary(read(text, encoding=encoding)) == [IRON, ZINC]


@pytest.mark.parametrize(
    "keys",
    [
        ("a et c", "b"),
        ("1,3", "2"),
        ("0 2", "1"),
        ("Le foie | la rate", "La peau"),
        ("A. Le foie|C. La rate", "B. La peau"),
        ("VFV", "FVF"),
        ("1 0 1", "0 1 0"),
    ],
)
def test_key_is_read_as_letters_numbers_text_or_ticks(read, keys):
    rows = [[*row[:4], key] for row, key in zip(ROWS, keys, strict=True)]
    assert summary(read(lines([HEADER, *rows]))) == [IRON, ZINC]


def test_numbers_that_could_count_from_0_or_1_need_the_flag(read):
    text = lines([HEADER, [*ROWS[1][:4], "2"]])
    with pytest.raises(PotardError, match="Add --count-from 0 or --count-from 1"):
        read(text)
    assert [read(text, count_from=n).keys["1"] for n in (0, 1)] == [{"c"}, {"b"}]


def test_numbered_columns_settle_how_keys_count(read):
    assert read("question;choix 1;choix 2;choix 3;clé\nQ ?;x;y;z;2").keys == {"1": {"b"}}


def test_key_that_is_both_a_number_and_an_options_text_is_refused(read):
    with pytest.raises(PotardError, match="text or their numbers"):
        read("question;a;b;c;key\n1 + 2 ?;3;4;5;3")


def test_key_past_the_options_is_named_by_its_row(read):
    with pytest.raises(PotardError, match='row 4: the key is "F" but the options are A, B, C'):
        read(CLEAN + "Q ?;x;y;z;F")


def test_open_question_is_named_and_a_picture_is_flagged(read):
    exam = read("question;a;b;key;image\nDéfinir le pH;;;;\nQuel os ?;x;y;A;os.png\nEt ?;x;y;B;")
    assert [question.picture for question in exam.questions] == [True, False]
    assert "row 2 (no options): Définir le pH" in str(*exam.skipped)


def test_right_answer_in_a_column_of_its_own_is_not_always_first(read):
    rows = [[f"Q{n} ?", f"right {n}", "x", "y"] for n in range(30)]
    exam = read(lines([["Question", "Correct answer", "Distractor 1", "Distractor 2"], *rows]))
    assert {min(key) for key in exam.keys.values()} == {"a", "b", "c"}
    assert all(q.options[min(exam.keys[q.id])].startswith("right") for q in exam.questions)


def test_quotes_in_unquoted_tsv_are_text(read):
    exam = read('question\ta\tb\tkey\n"Cis" ou trans ?\t"cis\ty\ta\nEt ?\tx\ty\tb', "exam.tsv")
    assert summary(exam) == [('"Cis" ou trans ?', ['"cis', "y"], "a"), ("Et ?", ["x", "y"], "b")]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("nom;âge\nX;3", "no header that Potard knows"),
        (CLEAN + '"Q ?;x;y;z;A', "row 4: a stray"),
        (CLEAN + "Q ?;x;y;z;A;C", "row 4: more cells"),
    ],
)
def test_bad_table_is_refused(read, text, cause):
    with pytest.raises(PotardError, match=cause):
        read(text)


def test_workbook_is_read_as_it_shows_sheet_by_sheet(tmp_path):
    path = write_xlsx(
        tmp_path / "exam.xlsx",
        Notice=[["Lisez ceci"]],
        Ions=[["Annales"], [], HEADER, *ROWS],
        Doses=[HEADER, ["Combien ?", 0.009, 2.0, 0.1 + 0.2, "A"]],
    )
    workbook = openpyxl.load_workbook(path)
    workbook["Doses"]["B2"].number_format = "0.0%"
    workbook.save(path)
    exam = read_exam(path)
    assert summary(exam) == [IRON, ZINC, ("Combien ?", ["0.9%", "2", "0.3"], "a")]
    assert [item.opening for item in exam.skipped] == ["Notice"]


@pytest.mark.parametrize(
    "record",
    [
        {"question": "Q", "opa": "x", "opb": "y", "cop": 2},
        {"question": "Q", "options": {"A": "x", "B": "y"}, "answer": "y", "answer_idx": "B"},
        {"question": "Q", "choices": ["A. x", "B. y"], "answer": "y"},
        {"question": "Q", "answers": [{"text": "x"}, {"text": "y", "correct": True}]},
    ],
)
def test_json_fields_are_named_as_columns_are(read, record):
    assert summary(read(json.dumps(record), "exam.json")) == [("Q", ["x", "y"], "b")]
