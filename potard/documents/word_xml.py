"""Rewriting a Word document's XML into the plain forms that docx2python reads rightly."""

import io
import re
import zipfile
from itertools import pairwise

from lxml import etree

from potard.documents import office
from potard.documents.xml import Element

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"

_OFF = {"0", "false", "none"}
_PARSER = etree.XMLParser(resolve_entities=False)


def simplified(source: str | io.BytesIO) -> io.BytesIO:
    """A copy of the document, without its pictures' files."""
    result = io.BytesIO()
    with zipfile.ZipFile(source) as original, zipfile.ZipFile(result, "w") as copy:
        names = [name for name in original.namelist() if name.endswith((".xml", ".rels"))]
        styles = original.read("word/styles.xml") if "word/styles.xml" in names else b"<none/>"
        headings = _headings(etree.fromstring(styles, _PARSER))
        for name in names:
            content = original.read(name)
            if re.fullmatch(r"word/(?:document\d*|footnotes)\.xml", name):
                _simplify(root := etree.fromstring(content, _PARSER), headings)
                content = etree.tostring(root)
            copy.writestr(name, content)
    return result


def _headings(styles: Element) -> dict[str, str]:
    """French Word calls a heading's style "Titre1", and only its name is in English."""
    return {
        name.getparent().get(f"{W}styleId"): f"Heading{level[1]}"
        for name in styles.iter(f"{W}name")
        if (level := re.fullmatch(r"(?i)heading ([1-6])", name.get(f"{W}val", "")))
    }


def _simplify(root: Element, headings: dict[str, str]) -> None:
    office.keep_one_form(root)
    toggles = root.iter(*(W + tag for tag in ("b", "u", "highlight", "strike", "vanish")))
    _remove([toggle for toggle in toggles if toggle.get(f"{W}val") in _OFF])
    unseen = (root.iterfind(f".//{W}r/{W}rPr/{W}{tag}/../..") for tag in ("strike", "vanish"))
    _remove([*root.iter(f"{W}moveFrom"), *{run: None for runs in unseen for run in runs}])
    for style in root.iter(f"{W}pStyle"):
        style.set(f"{W}val", headings.get(name := style.get(f"{W}val", ""), name))
    for fonts in root.iterfind(f".//{W}r/{W}rPr/{W}rFonts"):
        for text in fonts.getparent().getparent().iterfind(f"{W}t"):
            text.text = office.as_drawn(text.text or "", fonts.get(f"{W}ascii"))
    for sign in root.iter(f"{W}sym"):
        code = int(sign.get(f"{W}char"), 16)
        _make_text(sign, office.as_drawn(chr(code), sign.get(f"{W}font")))
    for hyphen in root.iter(f"{W}noBreakHyphen"):
        _make_text(hyphen, "-")
    for equation, text in office.equations(root):
        equation.clear()
        equation.tag = f"{W}r"
        etree.SubElement(equation, f"{W}t").text = text
    _type_breaks(root)


def _type_breaks(root: Element) -> None:
    """A paragraph's own setting, or a section's end, may also turn the page."""
    for setting in list(root.iterfind(f".//{W}pPr/{W}pageBreakBefore")):
        if setting.get(f"{W}val") not in _OFF:
            setting.getparent().addnext(_page_break())
    for ended, following in pairwise(list(root.iter(f"{W}sectPr"))):
        is_continuous = following.find(f"{W}type[@{W}val='continuous']") is not None
        if ended.getparent().tag == f"{W}pPr" and not is_continuous:
            ended.getparent().getparent().append(_page_break())


def _page_break() -> Element:
    run = etree.Element(f"{W}r")
    etree.SubElement(run, f"{W}br", {f"{W}type": "page"})
    return run


def _make_text(element: Element, text: str) -> None:
    element.attrib.clear()
    element.tag = f"{W}t"
    element.text = text


def _remove(elements: list[Element]) -> None:
    for element in elements:
        element.getparent().remove(element)
