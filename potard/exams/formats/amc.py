"""AMC-TXT, the plain format of Auto Multiple Choice."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from potard.exams.formats.entry import Item, marked
from potard.exams.question import Skipped

_SETTINGS = r"(?:\[(?![*_/|=\[])[^\]]*\])?(?:\{[^}]*\})?"
_QUESTION = re.compile(rf"(\*\*?)(<[^>]*>)?{_SETTINGS}(.*)")
_OPTION = re.compile(rf"([+-]){_SETTINGS}(.*)")
_GROUP = re.compile(rf"\*([()]){_SETTINGS}(.*)")
_HEADER = re.compile(
    r"(?i)(?:title|presentation|lang|code|columns|papersize|randomseed|completemulti|font|boxcolor"
    r"|shufflequestions|questionblocks|separateanswersheet|pages|singlesided|manualduplex"
    r"|(?:l-|latex|default|answersheet|namefield|codedigits|preassociation|arabic)[\w-]*):"
)
_STYLE = re.compile(r"\[([*_/|])([^\[\]]*)\1\]|\[(\[)([^\[\]]*)\]\]")
_IMAGE = re.compile(r"!(?:\{[^{}]*\})?(?:\[[^\[\]]*\])?[^!\s]+\.\w{2,4}!")


@dataclass
class _Draft:
    line: int
    stars: str
    is_open: bool
    context: str
    stem: list[str]
    options: list[tuple[list[str], bool]] = field(default_factory=list)


def recognises(text: str, lettered_runs: int) -> bool:
    """Markdown has stars and pluses too, but a paper letters its options."""
    if "+" not in text or "*" not in text:
        return False
    stars, pluses = (len(re.findall(rf"(?m)^[ \t]*\{sign}", text)) for sign in "*+")
    return min(stars, pluses) > 2 * lettered_runs


def entries(text: str, source: str) -> Iterator[Item]:
    for draft in _drafts(text):
        place = f"{source}, line {draft.line}"
        stem = _text(draft.stem)
        if draft.is_open or not draft.options:
            yield Skipped.of(place, "open question", stem)
            continue
        # AMC prints a sign beside each question with two stars, so candidates know of it.
        single = draft.stars == "*" or None
        fields = {"stem": stem, "context": draft.context or None, "single": single}
        yield marked(place, fields, [(_text(lines), right) for lines, right in draft.options])


def _drafts(text: str) -> list[_Draft]:
    drafts: list[_Draft] = []
    groups: list[list[str]] = []
    context: str | None = None
    draft, current = None, []  # Any other line continues the text that is being written.
    for number, line in enumerate(map(str.strip, text.split("\n")), 1):
        if group := _GROUP.fullmatch(line):
            draft, current, context = None, [group[2]], None
            groups = [*groups[:9], current] if group[1] == "(" else groups[:-1]
        elif question := _QUESTION.fullmatch(line):
            if context is None:
                context = _text([line for lines in groups for line in lines])
            current = [question[3]]
            drafts.append(draft := _Draft(number, question[1], bool(question[2]), context, current))
        elif draft and (option := _OPTION.fullmatch(line)):
            draft.options.append((current := [option[2]], option[1] == "+"))
        elif _HEADER.match(line):
            current = []
        elif not line.startswith("#"):
            current.append(line)
    return drafts


def _text(lines: list[str]) -> str:
    text = " ".join(" ".join(lines).split())
    return _IMAGE.sub("[image]", _STYLE.sub(lambda match: match[2] or match[4] or "", text))
