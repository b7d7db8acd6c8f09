import ast
import tomllib
from html.parser import HTMLParser
from pathlib import Path
from string import Formatter

import pytest

import potard
from potard.display.answers import evidence_view
from potard.display.language import FRENCH
from potard.records import Evidence


def test_every_phrase_has_its_french_with_the_same_blanks():
    trees = (
        ast.parse(path.read_text("utf-8")) for path in Path(potard.__file__).parent.rglob("*.py")
    )
    calls = (node for tree in trees for node in ast.walk(tree) if isinstance(node, ast.Call))
    phrases = {
        call.args[0].value
        for call in calls
        if getattr(call.func, "id", "") == "tr" and isinstance(call.args[0], ast.Constant)
    }
    french = tomllib.loads(FRENCH.read_text("utf-8"))
    assert french.keys() == phrases
    for pair in french.items():
        english, translated = (
            [spec for _, name, spec, _ in Formatter().parse(text) if name is not None]
            for text in pair
        )
        assert english == translated


def test_words_shared_with_the_query_are_picked_out():
    evidence = Evidence(
        text="Les héparines sont dosées.", file="a/b.pdf", page=4, title="", passage=1, relevance=1
    )
    text = evidence_view(evidence, "L'HEPARINE sont")
    assert [text.plain[span.start : span.end] for span in text.spans if span.style == "yellow"] == [
        "héparines"
    ]
    assert text.plain.endswith("(b.pdf, p. 4)")


@pytest.mark.usefixtures("with_notes")
def test_html_report_is_self_contained_and_keeps_text_as_text(cli, tmp_path):
    stem = "<script>x()</script> [/b] Which reverses an opioid overdose?"
    (tmp_path / "exam.txt").write_text(f"{stem}\x1b[2J\nA. <img src=x>\nB. Naloxone\nAnswer: B")
    cli("run", tmp_path / "exam.txt", "--out", tmp_path / "run", "--preset", "quick")
    page = cli("convert", tmp_path / "run", "--to", "html").out
    parser, tags, texts = HTMLParser(), set(), []
    parser.handle_starttag, parser.handle_data = lambda tag, _: tags.add(tag), texts.append
    parser.feed(page)
    assert "svg" in tags
    assert not tags & {"script", "img", "link", "a"}
    for shown in (
        stem,
        "<img src=x>",
        "Naloxone reverses an opioid overdose",
        "(revision.md, Reversal agents)",
        "100.0",
    ):
        assert shown in "".join(texts)
    assert "\x1b" not in page
    assert str(Path(potard.__file__).parent) not in page
