import docx
import pytest

from potard import PotardError, read_exam
from potard.exams.formats import parse_exam
from tests.files import summary, write_docx, write_pdf, write_xlsx

PAPER = """Annales 2024

1. Où est le fer ?
A. Le foie
B. L'os
C. La rate

2. Et le zinc ?
A. Le rein
B. La peau
C. Le sang
"""
READ = [
    ("Où est le fer ?", ["Le foie", "L'os", "La rate"], "ac"),
    ("Et le zinc ?", ["Le rein", "La peau", "Le sang"], "b"),
]
GRIDS = [
    "1:AC 2:B",
    "1. A, C\n2. B",
    "Corrigé\n1 - a c\n2 - b",
    "Réponses :\nQCM 1 : A et C\nQCM 2 : B",
    "## Answer key\n| Question | Answer |\n|---|---|\n| 1 | A, C |\n| 2 | B |",
    "Grille de correction\nQuestion\t1\t2\nRéponse\tAC\tB",
    "CORRECTION\n1) AC : le foie le stocke.\nLa rate aussi.\n2) B (voir le cours)",
    "Correction\nQuestion 1\nRéponse : A, C\nQuestion 2\nRéponse : B",
    "Correction\nQCM 1\nA. VRAI\nB. FAUX : non\nC. VRAI\nQCM 2 : B\nA. Faux\nB. Vrai\nC. Faux",
    "Corrigé\n" + PAPER.replace("La rate", "La rate\nRéponse : AC") + "Réponse : B",
    "CORRECTION DES QCM\nQ1 → A, C\nQ2 → B",
    "CORRIGÉ DE L'ÉPREUVE\n1:AC 2:B",
    "Correction\nQCM 1\nItem A : Vrai\nItem B : Faux\nItem C : Vrai\nQCM 2\nA ❌ non\nB ✅\nC ❌",
    "Correction\nQCM 1\nA, C. VRAI\nB. FAUX\nQCM 2\nB. VRAI\nA et C. FAUX",
    "Correction\nQCM 1\n**A et C. True**\nB. **False**\nQCM 2\nA) Faux B) Vrai C) Faux",
    "# Corrigé\n1:AC 2:B\n\n## Conseils\n1) Relire.\n2) Dormir.",
]


@pytest.mark.parametrize("grid", GRIDS, ids=range(len(GRIDS)))
@pytest.mark.parametrize("gap", ["\n\n", "\n"])
def test_closing_grid_gives_the_keys(grid, gap):
    exam = parse_exam(f"{PAPER}\n{grid}".replace("\n\n", gap))
    assert (summary(exam), exam.skipped) == (READ, ())


@pytest.mark.parametrize("grid", [*GRIDS, "n;clé\n1;a|c\n2;b"], ids=range(len(GRIDS) + 1))
def test_keys_are_read_from_another_file(tmp_path, grid):
    (tmp_path / "paper.txt").write_text(PAPER)
    (tmp_path / "grid.txt").write_text(grid)
    assert summary(read_exam(tmp_path / "paper.txt", key=tmp_path / "grid.txt")) == READ


def test_key_file_is_found_by_its_name_and_a_file_of_answers_is_not(tmp_path):
    paper = write_docx(tmp_path / "2024-sujet.docx", PAPER)
    (tmp_path / "2024-answers.txt").write_text("1;b\n2;a")
    (tmp_path / "2023-corrigé.txt").write_text("1;b\n2;a")
    assert read_exam(paper).keys == {}
    write_pdf(tmp_path / "2024 Corrigé.pdf", "")
    assert read_exam(paper).keys == {}, "a scanned correction does not stop the exam"
    (tmp_path / "2024 Corrigé.pdf").unlink()
    write_xlsx(tmp_path / "2024 Corrigé.xlsx", Grille=[["N°", "Clé"], [1, "A, C"], [2, "B"]])
    assert summary(read_exam(paper)) == READ


@pytest.mark.parametrize(
    "text",
    [
        f"{PAPER}\nPartie 2\n{PAPER}\nCorrigé\n1:AC 2:B\n1:B 2:C",
        f"{PAPER}\nPartie 2\n{PAPER}\nCorrigé\n1:AC 2:B 3:B 4:C",
        f"{PAPER}\nCorrigé\n1:AC 2:B\n\nPartie 2\n"
        "1. Q ?\nA. x\nB. y\n2. R ?\nA. x\nB. y\nC. z\n1:B 2:C",
    ],
    ids=range(3),
)
def test_restarted_numbering_keeps_each_key_with_its_question(text):
    assert [key for *_, key in summary(parse_exam(text))] == ["ac", "b", "b", "c"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (PAPER + "\nCorrigé\n1:A 2:B 3:C", r"number 3 has 1 key\(s\) and 0 question"),
        (PAPER + PAPER + "\nCorrigé\n1:A 2:B", r"number 1 has 1 key\(s\) and 2 question"),
    ],
    ids=range(2),
)
def test_grid_that_does_not_fit_is_refused(text, cause):
    with pytest.raises(PotardError, match=cause):
        parse_exam(text)


@pytest.mark.parametrize(
    "options",
    [
        "A. Le fer\nB. Le zinc ✓",
        "A. Le fer ❌\nB. Le zinc ✅",
        "A. Le fer\n*B. Le zinc",
        "- A. Le fer\n- **B. Le zinc**",
        "**A.** Le fer\nB. **Le zinc**",
        "- [ ] Le fer\n- [x] Le zinc",
        "☐ A. Le fer\n☑ B. Le zinc",
        "A. Le fer\nB. Le zinc (correct)",
        "A. Le fer : FAUX\nB. Le zinc : VRAI, il est gris",
        "A. Le fer\nB. Le\nzinc ✓",
        "A. Le fer\nB. Le zinc Réponse : B",
        "A. Le fer\nB. Le zinc\n👉 Réponse : Le zinc",
        "A. Le fer\nB. Le zinc\n<details><summary>Voir</summary>B</details>",
        "A. Le fer\nB. Le zinc\n\nA. FAUX : il est rouge\nB. VRAI",
    ],
)
def test_mark_on_an_option_is_its_key_and_not_its_text(options):
    assert summary(parse_exam(f"Lequel ?\n{options}")) == [("Lequel ?", ["Le fer", "Le zinc"], "b")]


FIVE = "1. Lesquels ?\nA. un\nB. deux\nC. trois\nD. quatre\nE. cinq\n"


@pytest.mark.parametrize(
    "written",
    [
        "Réponses : A, B et C sont exactes",
        "Réponse : A – B – C",
        "Réponse : A. B. C.",
        "Réponse : A) un ; B) deux ; C) trois",
        "Réponse : AB,\nC",
        "Réponses : A à C",
        "Items vrais : ABC - E. Coli non",
        "Correction : A vrai, B vrai, C vrai, D faux",
        "Correction :\nA. Vrai\nB. Vrai\nC. Vrai\nD. Faux car non\nE. Faux",
        "Correction\nQCM 1\nA et B. Vrai\nC. Vrai car oui\nD, E. FAUX !",
    ],
)
def test_key_of_several_letters_loses_none(written):
    assert parse_exam(FIVE + written).keys == {"1": {"a", "b", "c"}}


@pytest.mark.parametrize(
    "options",
    [
        ["Un virus", "Ils déclenchent une\nréponse B mémoire", "Un ion"],
        ["Un virus", "Des souches de\nC. difficile", "Un ion"],
        ["Un virus", "Un pouls à\n47/mn", "Un ion", "Une infection à\nE. coli"],
    ],
)
def test_wrapped_line_that_looks_like_a_mark_stays_in_its_option(options):
    text = "".join(f"{label}. {option}\n" for label, option in zip("ABCD", options, strict=False))
    expected = [option.replace("\n", " ") for option in options]
    assert summary(parse_exam(f"1. Lequel ?\n{text}")) == [("Lequel ?", expected, "")]


@pytest.mark.parametrize("options", ["a) w b) x\nc) y d) z", "A. w\tB. x\nC. y\tD. z"])
def test_options_may_stand_side_by_side(options):
    assert summary(parse_exam(f"Lequel ?\n{options}")) == [("Lequel ?", [*"wxyz"], "")]


def test_commentary_on_a_key_is_not_the_next_questions_context():
    exam = parse_exam(f"{FIVE}Réponse : B\n\nC'est une embolie.\n\n2. Et ?\nA. x\nB. y")
    assert exam.questions[1].context is None


def test_lettered_statements_stay_in_their_stem():
    exam = parse_exam("Lesquels ?\na. Le fer\nb. Le zinc\nA. a\nB. a+b")
    assert summary(exam) == [("Lesquels ?\na. Le fer\nb. Le zinc", ["a", "a+b"], "")]


def test_corrected_copy_of_other_questions_is_refused(tmp_path):
    (tmp_path / "paper.txt").write_text("1. Q ?\nA. x\nB. y")
    (tmp_path / "copy.txt").write_text("1. Q ?\nA. y\nB. x\nRéponse : A")
    with pytest.raises(PotardError, match="not the exam's question"):
        read_exam(tmp_path / "paper.txt", key=tmp_path / "copy.txt")


def numbered(*numbers, stem="Que faire ?"):
    return "".join(f"{n}. {stem}\nA. Rien\nB. Une radio\n" for n in numbers)


CASE = "Un homme de 60 ans tousse. Il fume."


@pytest.mark.parametrize(
    "text",
    [
        f"Questions 2 à 3 : {CASE}\n{numbered(2, 3, 4)}",
        f"Énoncé commun aux questions 2 et 3.\n{CASE}\n{numbered(2, 3, 4)}",
        f"Les deux questions suivantes vont ensemble. {CASE}\n{numbered(2, 3, 4)}",
        f"Cas clinique n°1\n{CASE}\n{numbered(1, 2)}Questions isolées\n{numbered(3)}",
        f"## Dossier 1 (QCM 2-3)\n{CASE}\n{numbered(2, 3, 4)}",
        f"{CASE}\n{numbered(2)}{numbered(3, stem='Et chez ce patient ?')}{numbered(4)}",
    ],
    ids=range(6),
)
def test_clinical_case_is_shared_by_its_questions_alone(text):
    exam = parse_exam(numbered(1) + text)
    assert [question.context for question in exam.questions] == [None, CASE, CASE, None]
    assert {question.options["b"] for question in exam.questions} == {"Une radio"}


def test_case_moves_on_between_its_questions():
    exam = parse_exam(f"Cas clinique\n{CASE}\n{numbered(1)}\nLa radio est normale.\n{numbered(2)}")
    assert [q.context for q in exam.questions] == [CASE, f"{CASE}\nLa radio est normale."]


def test_rule_of_one_answer_holds_until_another_and_is_no_context():
    exam = parse_exam(
        f"Consigne : une seule bonne réponse par question.\n{numbered(1)}\n## Os\n{numbered(2)}"
        f"\nCochez une ou plusieurs réponses.\n{numbered(3)}QCS 4 : Et ?\nA. x\nB. y"
    )
    assert [question.single for question in exam.questions] == [True, True, None, True]
    assert not any(question.context for question in exam.questions)


def test_item_without_options_is_named_and_keeps_its_own_answer():
    exam = parse_exam(f"{numbered(1)}2. Citez un ion.\nRéponse : K\n{numbered(3)}4. Dessinez.")
    assert summary(exam) == [("Que faire ?", ["Rien", "Une radio"], "")] * 2
    assert [item.opening[:5] for item in exam.skipped] == ["2. Ci", "4. De"]


def test_lettered_heading_is_not_an_option():
    exam = parse_exam(
        f"A. Le foie\n{numbered(1)}\nB. Le rein\n{numbered(2)}\nC. L'os\n\n{numbered(3)}"
    )
    assert summary(exam) == [("Que faire ?", ["Rien", "Une radio"], "")] * 3


def test_aiken_stem_may_follow_a_key_at_once():
    exam = parse_exam("Un ?\nA) x\nB) y\nANSWER: B\npH de l'eau ?\nA) 7\nB) 1\nANSWER: A")
    assert summary(exam) == [("Un ?", ["x", "y"], "b"), ("pH de l'eau ?", ["7", "1"], "a")]


@pytest.mark.parametrize("stem", ["Quel os ? ![](os.png)", "Que montre le schéma ci-dessous ?"])
def test_question_that_needs_a_picture_is_kept_and_flagged(stem):
    exam = parse_exam(numbered(1, stem=stem) + numbered(2, stem="Quel schéma vaccinal ?"))
    assert [question.picture for question in exam.questions] == [True, False]


def test_pdf_loses_its_margins_and_its_line_ends(tmp_path):
    long = "Le foie, qui en garde la plus grande part sous la forme de ferritine " * 2 + "soluble"
    header = "Faculté de pharmacie\nSession de juin\n"
    path = write_pdf(
        tmp_path / "paper.pdf",
        f"{header}1. {long} ?\nA. {long}\n1/3",
        f"{header}B. Rh-\nC. {long}\n2. Et le zinc ?\nA. Le rein\nB. La peau\n2/3",
        f"{header}Corrigé\n1 AC\n2 B\n3/3",
    )
    assert summary(read_exam(path)) == [
        (f"{long} ?", [long, "Rh-", long], "ac"),
        ("Et le zinc ?", ["Le rein", "La peau"], "b"),
    ]


def test_word_lists_give_their_numbers_and_bold_gives_the_key(tmp_path):
    document = docx.Document()
    levels = "".join(
        f'<w:lvl w:ilvl="{n}"><w:start w:val="1"/><w:numFmt w:val="{form}"/></w:lvl>'
        for n, form in enumerate(["decimal", "upperLetter"])
    )
    numbering, space = document.part.numbering_part.element, docx.oxml.ns.nsdecls("w")
    style = f'<w:abstractNum {space} w:abstractNumId="90">{levels}</w:abstractNum>'
    numbering.insert(0, docx.oxml.parse_xml(style))
    listed = numbering.add_num(90).numId
    for stem, options, key in READ:
        for label, text in [(None, stem), *zip("abc", options, strict=True)]:
            paragraph = document.add_paragraph()
            paragraph.add_run(text).bold = label in set(key)
            marker = paragraph._p.get_or_add_pPr().get_or_add_numPr()
            marker.get_or_add_ilvl().val, marker.get_or_add_numId().val = int(bool(label)), listed
    document.save(tmp_path / "paper.docx")
    assert summary(read_exam(tmp_path / "paper.docx")) == READ
