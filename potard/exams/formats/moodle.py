"""Moodle XML, and the markup of Moodle's fields."""

from collections.abc import Iterator

from more_itertools import sliced

from potard.documents import xml
from potard.documents.html import has_tags, html_text
from potard.exams.formats.entry import Entry, Item, marked
from potard.exams.question import Skipped

# The last two are plug-ins' types, for all-or-nothing marking.
_MULTIPLE_CHOICE = {"multichoice", "truefalse", "multichoiceset", "oumultiresponse"}


def entries(text: str, source: str) -> Iterator[Item]:
    blank_lines = text[: text.index("<")].count("\n")
    for element in xml.records(sliced(text.lstrip(), xml.CHUNK), "quiz", source):
        kind = element.get("type")
        place = f"{source}, line {blank_lines + element.sourceline}"
        if element.tag != "question" or kind == "category":
            continue
        name = _text(element.find("name"), "plain")
        stem = _text(element.find("questiontext"), "moodle")
        if kind not in _MULTIPLE_CHOICE:
            yield Skipped.of(place, str(kind), name or stem)
            continue
        answers = element.findall("answer")
        try:
            shares = [float(a.get("fraction", "0").replace(",", ".")) for a in answers]
        except ValueError:
            yield Entry(place, {}, fault="an answer's fraction is not a number.")
            continue
        single = kind == "truefalse" or element.findtext("single", "").strip() in {"true", "1"}
        # Where one option is chosen, another may earn a part of the marks without being right.
        least = max(shares, default=0) if single else 0
        options = [
            (_text(answer, "moodle"), share > 0 and share >= least)
            for answer, share in zip(answers, shares, strict=True)
        ]
        yield marked(
            place, {"id": name or None, "stem": stem or name, "single": single or None}, options
        )


def field_text(written: str, markup: str) -> str:
    """Moodle shows tags as HTML in every markup but the plain one."""
    is_html = markup == "html" or (not markup.startswith("plain") and has_tags(written))
    return html_text(written) if is_html else written.strip()


def _text(field: xml.Element | None, markup: str) -> str:
    if field is None or (text := field.find("text")) is None:
        return ""
    return field_text("".join(text.itertext()), field.get("format", markup))
