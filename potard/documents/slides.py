"""The slides of a PowerPoint file, with their tables and the speaker's notes."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from pptx import Presentation
from pptx.shapes.group import GroupShape

from potard.documents.blocks import Section
from potard.documents.html import raised
from potard.documents.packed import zipped


def slide_sections(path: Path, name: str) -> Iterator[Section]:
    with zipped(path, "PowerPoint file") as source:
        for number, slide in enumerate(Presentation(source).slides, 1):
            heading = slide.shapes.title
            title = " ".join(heading.text.split()) if heading is not None else ""
            texts = list(_texts(shape for shape in slide.shapes if shape != heading))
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


def _text(frame: Any) -> str:
    # python-pptx has no name for a run's baseline, which is above zero in a superscript.
    for run in (run for paragraph in frame.paragraphs for run in paragraph.runs):
        if run.font._element.get("baseline", "0")[0] not in "0-":
            run.text = raised(run.text)
    return str(frame.text).replace("\v", "\n").strip()
