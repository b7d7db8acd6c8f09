import pytest
from fpdf import FPDF

from potard import Potard, read_exam
from tests.files import read_passages


class Handout(FPDF):
    def header(self):
        self.put("Faculté de pharmacie", y=10, size=9)

    def footer(self):
        self.put(f"Page {self.page_no()}", y=285, size=9)

    def put(self, text, y, size=11):
        """What stands between two ^ is an exponent."""
        x = 20
        for rank, piece in enumerate(text.split("^")):
            self.set_font("helvetica", size=size * (0.6 if rank % 2 else 1))
            self.text(x, y - 1.3 * (rank % 2), piece)
            x += self.get_string_width(piece)


def write_handout(path, *pages):
    """A line that opens with # is set larger."""
    pdf = Handout()
    for page in pages:
        pdf.add_page()
        for number, line in enumerate(page):
            pdf.put(line.lstrip("# "), 22 + 6 * number, 16 if line.startswith("#") else 11)
    pdf.output(path)
    return path


def test_headings_are_titles_margins_are_dropped_and_sentences_are_whole(tmp_path):
    first = [
        "# Fer",
        "La ferritine normale est de 30 à 300",
        "µg/L chez l'homme.",
        "Le fer va à la",
    ]
    second = ["moelle osseuse. Il y reste.", "# Zinc", "- Alopécie", "- Agueusie"]
    passages = read_passages(write_handout(tmp_path / "a.pdf", first, second))
    assert [(p.page, p.title, p.text) for p in passages] == [
        (1, "a", "Faculté de pharmacie"),
        (
            1,
            "Fer",
            "La ferritine normale est de 30 à 300 µg/L chez l'homme.\n"
            "Le fer va à la moelle osseuse.",
        ),
        (2, "Fer", "Il y reste."),
        (2, "Zinc", "• Alopécie\n• Agueusie"),
    ]


def test_text_at_a_pages_edge_is_not_taken_for_a_header(tmp_path):
    pages = [[f"Dose : {n} g.", f"- {n}0 °C au plus."] for n in (1, 2, 3)]
    passages = read_passages(write_handout(tmp_path / "a.pdf", *pages))
    assert [p.text.split("\n")[-2:] for p in passages] == pages


def test_rows_of_a_table_stay_apart(tmp_path):
    pdf = FPDF()
    pdf.add_page()
    pdf.set_font("helvetica")
    for y, row in {100: ("morphine", "naloxone"), 106: ("fer", "déféroxamine")}.items():
        pdf.text(20, y, row[0])
        pdf.text(110, y, row[1])
    pdf.output(tmp_path / "a.pdf")
    assert read_passages(tmp_path / "a.pdf")[0].text == "morphine naloxone\nfer déféroxamine"


@pytest.mark.parametrize(
    ("written", "read"),
    [
        ("10^3^ UFC/mL", "10³ UFC/mL"),
        ("10^-12^ mol/L", "10⁻¹² mol/L"),
        ("Na^+^/K^+^/2Cl^-^", "Na⁺/K⁺/2Cl⁻"),
        ("L'iode ^131^I", "L'iode ¹³¹I"),
        ("t^0,5^ en min", "t^(0,5) en min"),
        ("Au 1^er^ jour, 103 mg", "Au 1er jour, 103 mg"),
    ],
)
def test_option_keeps_its_exponent(tmp_path, written, read):
    path = write_handout(tmp_path / "a.pdf", ["1. Combien ?", f"A. {written}", "B. Rien"])
    assert read_exam(path).questions[0].options == {"a": read, "b": "Rien"}


def test_pdf_that_an_earlier_reader_indexed_is_read_again(tmp_path, monkeypatch):
    path = write_handout(tmp_path / "a.pdf", ["Le fer rouille."])
    potard = Potard(preset="quick")
    with monkeypatch.context() as earlier:
        earlier.setattr("potard.tools.indexing.indexer.READER_VERSIONS", {})
        potard.index(path)
    assert (potard.index(path).indexed, potard.index(path).indexed) == ([str(path)], [])
