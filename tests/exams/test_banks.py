import csv
import json
import re
import sqlite3
import zipfile
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from potard import PotardError, check, read_exam
from potard.exams.formats import parse_exam
from tests.files import summary

GIFT = r"""$CATEGORY: ions
// A comment {with braces}
::Fer::[html]<p>Que vaut 10<sup>-3</sup> &lt; x\: \{a\} ?</p>{
  =Un#Bravo, c'est \= à un.

  ~Deux ####Voir le cours.
}
::Zinc::Lesquels ? {~%50%Zn ~%-100%Fe ~%50%Zn2+}

Le fer est {~un gaz =un métal} gris.

Le zinc est un gaz.{FALSE#Non.}

::Dissertation::Parlez du fer.{}

Combien ? {#3:1}

Symbole du fer ? {=Fe =FE}
"""


def test_gift_is_read_and_its_other_items_are_named():
    exam = parse_exam(GIFT)
    assert summary(exam) == [
        ("Que vaut 10⁻³ < x: {a} ?", ["Un", "Deux"], "a"),
        ("Lesquels ?", ["Zn", "Fe", "Zn2+"], "ac"),
        ("Le fer est _____ gris.", ["un gaz", "un métal"], "b"),
        ("Le zinc est un gaz.", ["True", "False"], "b"),
    ]
    assert [item.kind for item in exam.skipped] == ["essay", "numerical", "short answer"]
    assert exam.questions[0].single is None, "the single form follows from the key"


@pytest.mark.parametrize("gap", [" ", "\n"])
def test_gift_equals_sign_left_unescaped_is_text(gap):
    exam = parse_exam(f"::a:: Q {{{gap}~pH = 8 #car 1 = 2{gap}=pH = 7{gap}}}")
    assert summary(exam) == [("Q", ["pH = 8", "pH = 7"], "b")]


def moodle(body, opening=""):
    return f'<?xml version="1.0" encoding="UTF-8"?>{opening}\n<quiz>{body}</quiz>'


def test_moodle_xml_is_read():
    answers = "".join(
        f'<answer fraction="{share}"><text>{text}</text><feedback>!</feedback></answer>'
        for text, share in (("Fémur", 30), ("Tibia", 100), ("Côte", -50))
    )
    stem = '<questiontext><text><![CDATA[Quel os ?<img src="o.png">]]></text></questiontext>'
    exam = parse_exam(
        moodle(
            '<question type="category"/>'
            f'<question type="multichoice">{stem}<single>true</single>{answers}</question>'
            f'<question type="multichoice">{stem}<single>false</single>{answers}</question>'
            '<question type="essay"><name><text>Les os</text></name></question>'
        )
    )
    options = ["Fémur", "Tibia", "Côte"]
    assert summary(exam) == [("Quel os ? [image]", options, key) for key in ("b", "ab")]
    assert [(q.single, q.picture) for q in exam.questions] == [(True, True), (None, True)]
    assert [(item.kind, item.opening) for item in exam.skipped] == [("essay", "Les os")]


def test_amc_text_is_read():
    exam = parse_exam(
        "# Un test\nTitle: Ions\nPresentation: Lisez\nbien.\n\n*[ordered]{b=2} Quel [*métal*]\n"
        "est gris ?\n-{-1} L'or\n+ Le\nzinc\n*( Un homme tousse.\n** Lesquels ?\n+ -2\n- 3\n+ 4\n"
        "*)\n*<lines=4> Expliquez.\n-[O]{0} O\n+[V]{2} V\n"
    )
    assert summary(exam) == [
        ("Quel métal est gris ?", ["L'or", "Le zinc"], "b"),
        ("Lesquels ?", ["-2", "3", "4"], "ac"),
    ]
    assert [(q.context, q.single) for q in exam.questions] == [
        (None, True),
        ("Un homme tousse.", None),
    ]
    assert [item.opening for item in exam.skipped] == ["Expliquez."]


def test_aiken_with_types_is_read():
    exam = parse_exam(
        "category\nIons\n\nmultichoice\n1. Lequel ?\n1. Fe\n2. Zn\nAnswer: 2\nFeedback: oui\n\n"
        "truefalse\n2. Le fer est un gaz.\nAnswer: False\n\nessay\n3. Parlez."
    )
    assert summary(exam) == [
        ("Lequel ?", ["Fe", "Zn"], "b"),
        ("Le fer est un gaz.", ["True", "False"], "b"),
    ]
    assert [item.kind for item in exam.skipped] == ["essay"]


def test_anki_deck_is_read(tmp_path):
    fields = {1: ["Question", "Q_1", "Q_2", "Q_3", "Answers"], 2: ["Front", "Back"]}
    kinds = {n: {"flds": [{"name": name} for name in names]} for n, names in fields.items()}
    database = sqlite3.connect(":memory:")
    database.executescript("CREATE TABLE col (models); CREATE TABLE notes (id, mid, flds)")
    database.execute("INSERT INTO col VALUES (?)", [json.dumps(kinds)])
    notes = [(1, 1, "<b>Lesquels</b> ?\x1fx\x1fy\x1fz\x1f1 0 1"), (2, 2, "Le fer\x1fFe")]
    database.executemany("INSERT INTO notes VALUES (?, ?, ?)", notes)
    with zipfile.ZipFile(tmp_path / "deck.apkg", "w") as deck:
        deck.writestr("collection.anki2", database.serialize())
    exam = read_exam(tmp_path / "deck.apkg")
    assert summary(exam) == [("Lesquels ?", ["x", "y", "z"], "ac")]
    assert [item.opening for item in exam.skipped] == ["Le fer"]


def test_check_lists_every_defect_in_one_reading(tmp_path):
    (tmp_path / "bank.csv").write_text(
        "id;question;a;b;c;key\n"
        "ok;Lesquels ?;CO;Co;Fe;A C\n"
        "far;Où ?;x;y;z;F\n"
        "twin;Quand ?;Tous les matins;tous les matins.;z;C\n"
        "one;Laquelle est exacte ?;x;y;z;A B\n"
        "first;Le fer :;x;y;z;A\nagain;LE FER :;z;y;x;C\n"
        "zinc;Le zinc :;x;y;z;A\nother;Le zinc :;x;y;z;B\n"
        "open;Parlez.;;;;\n"
    )
    checked = check(tmp_path / "bank.csv")
    assert [(defect.kind, defect.questions) for defect in checked.defects] == [
        ("unreadable", []),
        ("duplicate option", ["twin"]),
        ("contradiction", ["one"]),
        ("duplicate question", ["first", "again"]),
        ("contradiction", ["zinc", "other"]),
    ]
    assert 'row 3: the key is "F"' in checked.defects[0].message
    assert (checked.questions, checked.unkeyed, len(checked.skipped)) == (8, ["far"], 1)


PIECES = {
    "gift": ["::t::", "{", "}", "=", "~", "%50%", "#", "\\", "[html]", "T", "// potard ", "<b>"],
    "amc": ["* ", "** ", "+ ", "- ", "*(", "*)", "[", "]", "{", "<", ">", "!a.png!", "Title:"],
    "aiken": ["multichoice\n", "truefalse\n", "A. ", "1. ", "Answer: ", "2", "essay\n"],
    "table": ["question;a;b;key\n", ";", '"', "\t", ",", "A", "1", "|", "'=", "options;"],
    "json": ['{"stem":', '"x"', ',"options":', ',"key":', '["x","y"]', "}", "[", "{}", "null", "1"],
    "xml": ["<quiz>", '<question type="multichoice">', "<answer>", "</answer>", "</question>"],
    "paper": ["A. ", "B. ", "1. ", "2. ", "Corrigé", "1:A ", "\f", "Cas 1", "VRAI", "**", "[x] "],
}


@pytest.mark.parametrize("pieces", PIECES.values(), ids=PIECES)
@settings(max_examples=300)
@given(data=st.data())
def test_any_text_gives_an_exam_or_a_clean_error(pieces, data):
    text = "".join(data.draw(st.lists(st.sampled_from([*pieces, "\n", "x ?"]), max_size=40)))
    with suppress(PotardError):
        exam = parse_exam(text)
        assert all(exam.keys.get(q.id, set()) <= q.options.keys() for q in exam.questions)


def by_field(name):
    def count(path):
        values = re.findall(rf'"{name}": ?(\[[^\]]*\]|"[^"]*"|\d)', path.read_text("utf-8"))
        return ["".join(sorted(re.findall(r"\w", value.lower()))) for value in values]

    return count


def by_column(position, separator, header_rows):
    def count(path):
        with path.open(encoding="utf-8", newline="") as file:
            rows = list(csv.reader(file, delimiter=separator))
        return [row[position].lower() for row in rows[header_rows:]]

    return count


def by_grid(path):
    return [letter.lower() for letter in re.findall(r"\d+:([A-D])\b", path.read_text("utf-8"))]


@pytest.mark.parametrize(
    ("pattern", "count", "labels"),
    [
        ("exams/frenchmedmcqa/*.json", by_field("correct_answers"), "abcde"),
        ("exams/mediqal/*", by_field("correct_answers"), "abcde"),
        ("exams/headqa/*", by_field("ra"), "12345"),
        ("exams/openbookqa/*.jsonl", by_field("answerKey"), "abcde"),
        ("exams/medmcqa/*", by_field("cop"), "12345"),
        ("exams/medqa/*", by_field("answer_idx"), "abcde"),
        ("exams/mmlu/*", by_column(5, ",", 0), "abcde"),
        ("question-files/table/*", by_column(11, "\t", 1), "01234"),
        ("question-files/plain-text/*", by_grid, "abcde"),
    ],
)
def test_public_exams_have_the_keys_that_a_plain_search_finds(shared, pattern, count, labels):
    paths = list(shared.glob(pattern))
    assert paths
    for path in paths:
        expected = [key.translate(str.maketrans(labels, "abcde")) for key in count(path)]
        assert [key for *_, key in summary(read_exam(path))] == expected


@pytest.mark.parametrize(
    ("name", "items", "keys"),
    [
        ("gift/all.gift", r"(?m)^\s*(?:::|[A-Z][^\n{]*\{)", "a b a b b abc a b acf"),
        ("moodle-xml/all.xml", r'<question type="(?!category)', "a b b c a b"),
        ("moodle-xml/moodle-bank-exemple.xml", r'<question type="(?!category)', "a b b c a"),
        ("amc-txt/essai.txt", r"(?m)^\*(?![()])", "c a bd ab ab a"),
        ("amc-txt/simple-txt.txt", r"(?m)^\*", "a ac"),
        ("aiken/aiken.txt", r"\n\n+(?=\S)", "c a cd a b a a d c"),
    ],
)
def test_public_banks_lose_no_item(shared, name, items, keys):
    path = shared / "question-files" / name
    exam = read_exam(path)
    assert [key for *_, key in summary(exam)] == keys.split()
    assert len(exam.questions) + len(exam.skipped) == len(
        re.findall(items, path.read_text("utf-8"))
    )
