"""What the text between questions says of those that follow: a shared case, or a rule."""

import re
import sys
from dataclasses import dataclass
from itertools import dropwhile

from potard.exams.formats.paper import marks
from potard.exams.formats.paper.lead import Lead, unwrapped
from potard.exams.wording import Count, stated_count
from potard.text import fold

_ONE = re.compile(
    r"\b(?:une?|1) seule? (?:bonne )?(?:reponse|proposition)|\b(?:reponse|choix) (?:unique|simple)"
    r"|\bonly one (?:correct |right )?(?:answer|option)|\b(?:single|one) best answer"
)
_SEVERAL = re.compile(
    r"\bplusieurs (?:bonnes )?(?:reponses|propositions)|\b(?:reponses|choix) multiples?"
    r"|\bone or more\b|\ball that apply|\bmore than one"
)
_RULE = re.compile(
    r"\b(?:consignes?|instructions?) ?:|\b(?:bareme|calculatrices?|cochez|noircissez|qcms?)\b"
    r"|\bquestions (?:suivantes|\d)|\b(?:next|following) (?:\w+ )?questions"
    r"|\b(?:epreuve|sujet|cahier) (?:compo|compr|dure)|^duree\b|\btemps conseille|\bbon courage"
)
_COUNTS = {"deux": 2, "trois": 3, "quatre": 4, "cinq": 5}
_COUNTS |= {"two": 2, "three": 3, "four": 4, "five": 5}
_NEXT = re.compile(
    rf"\b(?:aux|les|next|following) (\d|{'|'.join(_COUNTS)}) (?:prochaine?s )?(?:questions|qcm)"
)
_REFERS_BACK = re.compile(
    r"\b(?:ce|cet|cette|this) (?:meme |same )?(?:patiente?|malade|enfant|homme|femme|cas|tableau"
    r"|contexte|man|woman|child|case)\b|\b(?:l[ae]|the|du|votre) patiente?\b|\bchez (?:lui|elle)\b"
)
_SENTENCE = re.compile(r"(?<=[.:)])\s+(?=[A-ZÀ-Ý])")
_UNTIL_FURTHER_NOTICE = sys.maxsize


@dataclass
class Setting:
    """The case and the rule that hold at some point of a paper."""

    case: str | None = None
    case_left: int = 0
    """How many more questions it covers. After them, it covers those that refer to it."""
    single_left: int = 0

    def follow(self, lead: Lead, *, after_key: bool) -> None:
        """Read the text above a question."""
        if lines := [line for line in lead.preamble if line]:
            self._follow_rule(fold(" ".join(lines)), _reach(lines, lead.number))
            self._follow_case(lines, lead.number, after_key=after_key)
        elif lead.number == 1:
            self.case = None

    def take(self, lead: Lead) -> tuple[str | None, bool | None]:
        """The question's context, and whether it is declared to have one answer."""
        if self.case and self.case_left <= 0 and not _REFERS_BACK.search(fold(lead.stem)):
            self.case = None
        single = self.single_left > 0 and (stated_count(lead.stem) or [Count.ONE])[0] is Count.ONE
        self.case_left -= 1
        self.single_left -= 1
        return self.case, lead.single or single or None

    def _follow_rule(self, text: str, reach: int | None) -> None:
        if _SEVERAL.search(text):
            self.single_left = 0
        elif _ONE.search(text):
            self.single_left = reach or _UNTIL_FURTHER_NOTICE

    def _follow_case(self, lines: list[str], number: int | None, *, after_key: bool) -> None:
        headings = [n for n, line in enumerate(lines) if marks.CASE_HEADING.match(line)]
        parts = [n for n, line in enumerate(lines) if marks.PART_HEADING.match(line)]
        reach = _reach(lines, number)
        if headings:
            first, *rest = lines[headings[-1] :]
            self.case = _story([marks.CASE_HEADING.sub("", first, count=1), *rest], is_case=True)
            self.case_left = reach or _UNTIL_FURTHER_NOTICE
            return
        story = _story(lines[parts[-1] + 1 :] if parts else lines, is_case=bool(reach))
        if story and self.case and self.case_left > 0 and not (parts or reach):
            self.case += f"\n{story}"  # The case moves on between its questions.
        elif story or parts or self.case_left <= 0:
            # Below a key or among rules, prose is a comment unless it brings in a patient.
            is_doubtful = not reach and (after_key or _is_rule(fold(" ".join(lines))))
            self.case = _from_patient(story) if story and is_doubtful else story
            self.case_left = reach or 1


def _reach(lines: list[str], number: int | None) -> int | None:
    """How many questions the text says that it is for."""
    text = " ".join(lines)
    if span := marks.RANGE.search(text):
        return max(int(span[2]) - (number or int(span[1])) + 1, 1)
    following = _NEXT.search(fold(text))
    return (_COUNTS.get(following[1]) or int(following[1])) if following else None


def _story(lines: list[str], *, is_case: bool) -> str | None:
    """The text without its titles and its sentences about the exam itself."""
    cued = map(_without_range, lines)
    body = list(dropwhile(lambda line: not is_case and _is_title(line), cued))
    story = unwrapped(body)
    if _is_rule(fold(story)):
        story = " ".join(s for s in _SENTENCE.split(story) if not _is_rule(fold(s))).strip()
    return story if story and (is_case or re.search(r"\.(?:\s|$)", story)) else None


def _from_patient(story: str) -> str | None:
    return " ".join(dropwhile(lambda s: not marks.PATIENT.match(s), _SENTENCE.split(story))) or None


def _without_range(line: str) -> str:
    """Without the label that opens "Questions 3 à 5 : Un homme…"."""
    span = marks.RANGE.search(line)
    if span is None or span.start() > 1 or re.match(r" ?[a-z]", line[span.end() :]):
        return line
    return line[span.end() :].lstrip(") :.–—-")


def _is_title(line: str) -> bool:
    return len(line) < 50 and "." not in line


def _is_rule(sentence: str) -> bool:
    return any(pattern.search(sentence) for pattern in (_RULE, _ONE, _SEVERAL))
