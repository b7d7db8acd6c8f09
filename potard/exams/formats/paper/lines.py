"""A paper's lines, without what its pages and its markup add."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from potard.errors import PotardError
from potard.exams.formats.paper import marks
from potard.exams.question import LABELS, MAX_CHARACTERS
from potard.text import tidy

_FOOTER = re.compile(
    r"[-– ]*(?:page \d+|\d+ (?:sur|of) \d+|(?-i:FIN)|fin de l'[ée]preuve|tournez la page.*)[-– .]*"
    r"|- \d+ -|(?!\W?\w{1,4}[.)] ).{0,80}\bpage \d+ ?(?:/|sur|of) ?\d+.{0,80}",
    re.IGNORECASE,
)
_RULE = re.compile(r"[-_=*]{3,}|</?details>|<summary>.*")
_PAGE_NUMBER = re.compile(r"\d{1,3}(?: ?/ ?\d{1,3})?")
_EDGE_LINES = 4
_BOLD = re.compile(r"\*\*([^\s*][^*]*)\*\*")
_IMAGE = re.compile(r"!\[[^\[\]]*\]\([^()]*\)")
# A table of two cells: a label or a number, then its text.
_FIRST_CELL = re.compile(r"^([A-Za-z](?=\t[^\t]+$)|\d+(?=\t[^\t]{12}))\t")
_BOX = re.compile(r"(?:[-*] ?)?(?:\[([ xX])\]|([☐□☑☒])) ?(.+)")
_TICK = re.compile(
    r"^(?:[✓✔✅] ?|\*(?=[A-Za-z][.)] ))"
    r"|(?: ?[✓✔✅]\ufe0f?| \*| [(\[](?i:correct|bonne réponse|vrai)[)\]])$"
)
_CROSS = re.compile(r"^[✗✘❌] ?|(?: ?[✗✘❌]| [(\[](?i:incorrect|faux)[)\]])$")
_INLINE_STYLES = ("({})", "{})", "{}.", "{} -")
_INLINE = re.compile(r" \(?[bB](?:[.)]| -) ")


class Line(NamedTuple):
    place: str
    text: str
    ticked: bool = False
    """Whether it is marked as a right option is: by a tick, or in bold."""


def read_lines(text: str, source: str) -> list[Line]:
    """Each option and each key on a line of its own."""
    lines = (line for page in _without_margins(_pages(text, source)) for line in page)
    return [
        Line(line.place, part, line.ticked)
        for line in _with_cues_joined(_unmarked(lines))
        for part in _split_inline(line.text)
    ]


def _pages(text: str, source: str) -> list[list[Line]]:
    """A form feed ends a page. So does a footer, in text that was copied from a PDF."""
    pages: list[list[Line]] = []
    for sheet, content in enumerate(sheets := text.split("\f"), 1):
        pages.append([])
        for number, raw in enumerate(content.splitlines(), 1):
            place = f"{source}, page {sheet}" if sheets[1:2] else f"{source}, line {number}"
            if len(raw) > 2 * MAX_CHARACTERS:
                raise PotardError(f"{place}: a line of over {2 * MAX_CHARACTERS} characters.")
            line = tidy(_FIRST_CELL.sub(r"\1. ", raw) if "\t" in raw else raw)
            if _FOOTER.fullmatch(line):
                pages.append([])
            else:
                pages[-1].append(Line(place, "" if _RULE.fullmatch(line) else line))
    return pages


def _without_margins(pages: list[list[Line]]) -> list[list[Line]]:
    """Without the lines that recur at the edges of pages, and only there."""
    if len(pages) == 1:
        return pages
    shapes = [[re.sub(r"\d+", "0", line.text) for line in page] for page in pages]
    everywhere = Counter(shape for page in shapes for shape in page)
    edges = [[*_edge(page), *_edge(page, from_end=True)] for page in pages]
    at_edges = Counter(s[n] for s, ranks in zip(shapes, edges, strict=True) for n in set(ranks))
    kept = []
    for page, shape in zip(pages, shapes, strict=True):
        margins = set()
        for ranks in (_edge(page), _edge(page, from_end=True)):
            for n in ranks:
                recurs = at_edges[shape[n]] == everywhere[shape[n]] > 1
                if not (recurs or (_PAGE_NUMBER.fullmatch(page[n].text) and n == ranks[0])):
                    break
                margins.add(n)
        own = [n for n, line in enumerate(page) if line.text and n not in margins] or [0, -1]
        kept.append([page[n] for n in range(own[0], own[-1] + 1) if n not in margins])
    return kept


def _edge(page: list[Line], *, from_end: bool = False) -> list[int]:
    """The outermost lines of a page, up to the first that is plainly part of a question."""
    ranks: list[int] = []
    for n in reversed(range(len(page))) if from_end else range(len(page)):
        text = page[n].text.lstrip("*")
        marked = (mark.match(text) for mark in (marks.OPTION, marks.NUMBER, marks.KEY))
        if len(ranks) == _EDGE_LINES or any(marked) or text.endswith(("?", ":")):
            break
        if marks.CASE_HEADING.match(text) or marks.PART_HEADING.match(text):
            break
        ranks += [n] if text else []
    return ranks


def _unmarked(lines: Iterable[Line]) -> Iterator[Line]:
    """A tick is part of the key, so it must not stay in an option's text."""
    boxes = 0
    for place, text, _ in lines:
        ticked = text.endswith("**") and _BOLD.sub("", text).strip("-*• ").rstrip(".) ")[1:] == ""
        text = _IMAGE.sub("[image]", _BOLD.sub(r"\1", text))
        if box := _BOX.fullmatch(text):
            ticked, text = ticked or (box[1] or box[2]) in "xX☑☒", box[3]
            if (
                not (option := marks.OPTION.fullmatch(text))
                or option[1].lower() != LABELS[boxes % 26]
            ):
                text = f"{LABELS[boxes % 26]}. {text}"
        boxes = boxes + 1 if box else boxes if text[:1].islower() or not text else 0
        if marks.OPTION.fullmatch(bare := _TICK.sub("", _CROSS.sub("", text))):
            ticked, text = ticked or _TICK.search(text) is not None, bare
        yield Line(place, text, ticked)


def _with_cues_joined(lines: Iterable[Line]) -> Iterator[Line]:
    """ "Answer:" may stand on the line above its letters."""
    cue: Line | None = None
    for line in lines:
        if cue and line.text:
            joined = f"{cue.text} {line.text}"
            if not marks.OPTION.fullmatch(line.text) and marks.KEY.match(joined):
                line = Line(line.place, joined)
            else:
                yield cue if marks.KEYS_HEADING.fullmatch(cue.text) else Line(cue.place, "")
            cue = None
        if marks.BARE_CUE.fullmatch(line.text):
            cue = line
        else:
            yield line


def _split_inline(line: str) -> list[str]:
    """Put each option of `Stem (a) one (b) two` on a line of its own."""
    for style in _INLINE_STYLES if _INLINE.search(f"{line} ") else ():
        for labels in (LABELS, LABELS.upper()):
            padded, cuts = f" {line} ", [0]
            for label in labels:
                cut = padded.find(f" {style.format(label)} ", cuts[-1] + (3 if cuts[1:] else 0))
                if cut < 0:
                    break
                cuts.append(cut)
            # "A. B. cereus" is one option, and "hépatites A. et B. " is no list.
            parts = [padded[a:b].strip() for a, b in zip(cuts, [*cuts[1:], None], strict=True)]
            is_list = len(parts) > 3 or (len(parts) == 3 and style.endswith(")"))
            is_list = is_list or (len(parts) == 3 and parts[0].endswith(("?", ":")))
            if is_list and not marks.pairs(line):
                return [part for part in (*parts[:-1], *_split_key(parts[-1])) if part]
    return [line]


def _split_key(option: str) -> tuple[str, str]:
    """The last option of a line, and the key that may follow it."""
    keys = marks.KEY.finditer(option)
    key = next((k for k in keys if k[0].startswith(" ") and ":" in k[0]), None)
    return (option[: key.start()], option[key.start() :].strip()) if key else (option, "")
