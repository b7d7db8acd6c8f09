import bz2
from xml.sax.saxutils import escape

import docx
import pptx
import pytest

from potard import PotardError
from potard.documents import plain
from tests.files import read_passages, write_pdf


def read(path, categories=()):
    return [(p.page, p.title, p.text) for p in read_passages(path, categories)]


def test_word_document_keeps_its_pages_headings_tables_and_exponents(tmp_path):
    document = docx.Document()
    document.add_heading("Ions", 1)
    paragraph = document.add_paragraph("Si a < b, il faut 10")
    paragraph.add_run("-3").font.superscript = True
    document.add_page_break()
    document.add_heading("Fer", 2)
    row = document.add_table(1, 2).rows[0]
    row.cells[0].text, row.cells[1].text = "Ferritine", "30 µg/L"
    document.save(tmp_path / "cours.docx")
    assert read(tmp_path / "cours.docx") == [
        (1, "Ions", "Si a < b, il faut 10⁻³"),
        (2, "Ions › Fer", "Ferritine\t30 µg/L"),
    ]


@pytest.mark.parametrize(
    ("inner", "shown"),
    [
        ('<w:r><w:sym w:font="Symbol" w:char="F06D"/></w:r>', "μ"),
        ('<w:r><w:rPr><w:rFonts w:ascii="Symbol"/></w:rPr><w:t>m</w:t></w:r>', "μ"),
        ("<w:r><w:noBreakHyphen/></w:r>", "-"),
        ("<w:r><w:rPr><w:strike/></w:rPr><w:t>0</w:t></w:r>", ""),
        ("<w:moveFrom><w:r><w:t>0</w:t></w:r></w:moveFrom>", ""),
        (
            "<m:oMath><m:f><m:num><m:t>a+b</m:t></m:num><m:den><m:t>c</m:t></m:den></m:f></m:oMath>",
            "(a+b)/c",
        ),
    ],
    ids=range(6),
)
def test_dose_in_a_word_document_reads_as_it_shows(tmp_path, inner, shown):
    document = docx.Document()
    runs = f"<w:r><w:t>Dose 50</w:t></w:r>{inner}<w:r><w:t>g</w:t></w:r>"
    paragraph = docx.oxml.parse_xml(f"<w:p {docx.oxml.ns.nsdecls('w', 'm')}>{runs}</w:p>")
    document.element.body.insert(0, paragraph)
    document.save(tmp_path / "a.docx")
    assert read(tmp_path / "a.docx") == [(None, "a", f"Dose 50{shown}g")]


def test_french_word_heading_that_opens_a_page_is_known(tmp_path):
    document = docx.Document()
    document.styles["Heading 1"].style_id = "Titre1"
    document.add_paragraph("Avant.")
    document.add_heading("Fer", 1).paragraph_format.page_break_before = True
    document.add_paragraph("Après.")
    document.save(tmp_path / "a.docx")
    assert read(tmp_path / "a.docx") == [(1, "a", "Avant."), (2, "Fer", "Après.")]


def test_slides_keep_their_numbers_tables_groups_and_notes(tmp_path):
    deck = pptx.Presentation()
    deck.slides.add_slide(deck.slide_layouts[6])
    slide = deck.slides.add_slide(deck.slide_layouts[5])
    slide.shapes.title.text = "Antidotes"
    table = slide.shapes.add_table(1, 2, 0, 0, 9, 9).table
    table.cell(0, 0).text, table.cell(0, 1).text = "Morphine", "Naloxone"
    slide.shapes.add_group_shape().shapes.add_textbox(0, 0, 9, 9).text = "En urgence"
    slide.notes_slide.notes_text_frame.text = "Sa demi-vie est courte."
    deck.save(tmp_path / "cours.pptx")
    text = "Morphine\tNaloxone\n\nEn urgence\n\nSa demi-vie est courte."
    assert read(tmp_path / "cours.pptx") == [(2, "Antidotes", text)]


def test_html_gives_what_a_reader_sees(tmp_path):
    (tmp_path / "page.html").write_text(
        "<title>x</title><style>p {}</style><nav>Accueil</nav><h1>Le<br><i>fer</i></h1>"
        "<p>Fe<sup>2+</sup> &amp;\n<b>H</b><sub>2</sub>O<script>x()</script><img src=a>"
        "<p hidden>Secret<table><tr><td><p>Foie<td><td>1 g</table>"
        + "<div>" * 5000
        + "Fin du cours"
    )
    assert read(tmp_path / "page.html") == [
        (None, "Le fer", "Fe²⁺ & H2O\nFoie\t\t1 g\nFin du cours")
    ]


def test_locked_pdf_is_named(tmp_path):
    with pytest.raises(PotardError, match=r"secret\.pdf is locked"):
        read(write_pdf(tmp_path / "secret.pdf", "Iron.", password="x"))


@pytest.mark.parametrize("name", ["a.docx", "a.pptx", "a.xml.bz2", "a.txt.gz", "a.xml", "a.txt"])
def test_damaged_file_is_named(tmp_path, name):
    (tmp_path / name).write_bytes(b"PK\3\4\0\0 cut short")
    with pytest.raises(PotardError, match=name):
        read(tmp_path / name)


@pytest.mark.parametrize(
    "text", ["She said ‘yes’ at once. " + "The plain words. " * 300, "±→∑≤" * 9]
)
def test_valid_utf_8_is_never_taken_for_another_encoding(text):
    assert plain.decode(text.encode(), "") == text


def test_file_of_two_encodings_is_refused():
    with pytest.raises(PotardError, match="mixes UTF-8 and another"):
        plain.decode("Il est éliminé. ".encode() + "Déjà".encode("cp1252"), "")


def test_corpus_too_large_to_hold_is_streamed_line_by_line(tmp_path, monkeypatch):
    monkeypatch.setattr(plain, "_STREAMED_BYTES", 100)
    lines = [f"La phrase numéro {n} du corpus" for n in range(10_000)]
    (tmp_path / "corpus.txt.bz2").write_bytes(bz2.compress("\n".join(lines).encode()))
    assert [
        line for *_, text in read(tmp_path / "corpus.txt.bz2") for line in text.split("\n")
    ] == lines


ASPIRIN = """{{Infobox|dose=1}}[[Fichier:a.png|vignette|Un [[comprimé]]]]
L''''aspirine''' est un [[Anti-inflammatoire|AINS]]<ref>Un livre</ref>, à {{unité|2|mg|l|-1}}.
== Effets ==
* {{refnec|Elle fait saigner}} dès {{nb|3|000}} mg{{sfn|Un|2020}}.
== Liens externes ==
* [http://example.org Un site]
{{Portail|chimie|pharmacie}}
[[Catégorie:Antalgique|A]] [[en:Aspirin]]"""


@pytest.fixture
def dump(tmp_path):
    pages = [
        ("Aspirine", 0, ASPIRIN),
        ("AAS", 0, "#REDIRECTION [[Aspirine]]"),
        ("Discussion:Aspirine", 1, "Un avis. [[Catégorie:Antalgique]]"),
        ("Lyon", 0, "Une grande ville. [[Catégorie:Ville de France]]"),
    ]
    body = "".join(
        f"<page><title>{title}</title><ns>{space}</ns><revision><text>{escape(text)}</text>"
        "</revision></page>"
        for title, space, text in pages
    )
    markup = f'<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/">{body}</mediawiki>'
    (tmp_path / "wiki.xml.bz2").write_bytes(bz2.compress(markup.encode()))
    return tmp_path / "wiki.xml.bz2"


def test_dump_gives_the_prose_of_its_articles(dump):
    assert read(dump) == [
        (None, "Aspirine", "L'aspirine est un AINS, à 2 mg l⁻¹."),
        (None, "Aspirine › Effets", "Elle fait saigner dès 3 000 mg."),
        (None, "Lyon", "Une grande ville."),
    ]


@pytest.mark.parametrize(
    ("category", "title"),
    [
        ("antalgique", "Aspirine"),
        ("Catégorie:Ville_de_France", "Lyon"),
        ("Portail:Pharmacie/Articles liés", "Aspirine"),
    ],
)
def test_dump_is_filtered_by_category(dump, category, title):
    assert {own.partition(" ›")[0] for _, own, _ in read(dump, [category])} == {title}


def test_category_that_matches_nothing_is_named(dump):
    with pytest.raises(PotardError, match="no article in: Zoologie"):
        read(dump, ["Zoologie"])


def test_real_dumps_leave_no_markup(shared):
    for path in (shared / "wikipedia-dumps").iterdir():
        text = " ".join(passage.text for passage in read_passages(path))
        assert len(text) > 10_000
        assert not any(mark in text for mark in ("{{", "[[", "<ref", "'''"))
