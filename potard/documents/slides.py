"""The slides of a PowerPoint file, with their tables and the speaker's notes."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from pptx import Presentation
from pptx.oxml import parse_xml
from pptx.shapes.group import GroupShape

from potard.documents import office
from potard.documents.blocks import Section
from potard.documents.exponents import raised
from potard.documents.packed import zipped

_DRAWING = "{http://schemas.openxmlformats.org/drawingml/2006/main}"


def slide_sections(path: Path, name: str) -> Iterator[Section]:
    with zipped(path, "PowerPoint file") as source:
        for number, slide in enumerate(Presentation(source).slides, 1):
            office.keep_one_form(slide.element)
            heading = slide.shapes.title
            title = " ".join(_text(heading.text_frame).split()) if heading is not None else ""
            texts = list(_texts(shape for shape in slide.shapes if shape != heading))
            texts += [text for _, text in office.equations(slide.element)]
            texts += _diagrams(slide.part)
            if slide.has_notes_slide and (notes := slide.notes_slide.notes_text_frame):
                texts.append(_text(notes))
            yield Section(number, title or name, "\n\n".join(filter(None, texts)) or title)


def _texts(shapes: Iterable[Any]) -> Iterator[str]:
    for shape in shapes:
        if isinstance(shape, GroupShape):
            yield from _texts(shape.shapes)
        elif shape.has_text_frame:
            yield _text(shape.text_frame)
        elif getattr(shape, "has_table", False):
            rows = ([_text(cell.text_frame) for cell in row.cells] for row in shape.table.rows)
            yield "\n".join("\t".join(" ".join(cell.split()) for cell in row) for row in rows)


def _diagrams(part: Any) -> Iterator[str]:
    """SmartArt, which python-pptx does not read."""
    for link in part.rels.values():
        if link.reltype.endswith("/diagramData"):
            paragraphs = parse_xml(link.target_part.blob).iter(f"{_DRAWING}p")
            yield "\n".join(filter(None, (paragraph.text for paragraph in paragraphs)))


def _text(frame: Any) -> str:
    for run in (run for paragraph in frame.paragraphs for run in paragraph.runs):
        style = run.font._element  # python-pptx has no name for a baseline or a font of signs.
        signs = style.find(f"{_DRAWING}sym")
        text = office.as_drawn(
            run.text, run.font.name, None if signs is None else signs.get("typeface")
        )
        run.text = text if style.get("baseline", "0")[0] in "0-" else raised(text)
    return str(frame.text).replace("\v", "\n").strip()
