"""Cutting a paper at its runs of options."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import takewhile

from potard.exams.formats.paper import marks
from potard.exams.formats.paper.lines import Line
from potard.exams.question import LABELS

# A line shorter than this was not ended by the page's edge.
_WRAPPED_CHARACTERS = 35


@dataclass
class Draft:
    """A run of options, and all the lines since the last one. A paper's end has no options."""

    lead: list[Line]
    options: list[list[Line]] = field(default_factory=list)
    key: str | None = None
    fault: tuple[str, str] | None = None
    """Where, and what."""

    @property
    def texts(self) -> list[str]:
        return [" ".join(line.text for line in lines if line.text) for lines in self.options]

    @property
    def marked_key(self) -> str | None:
        """The ticked options. If all are in bold, that is only the paper's style."""
        ticked = [k for k, lines in zip(LABELS, self.options, strict=False) if lines[0].ticked]
        return " ".join(ticked) if 0 < len(ticked) < len(self.options) else None


def drafts(lines: list[Line]) -> Iterator[Draft]:
    """Text that follows an option is held until the next line shows whose it is."""
    draft, held = Draft([]), list[Line]()
    has_moved_on = False  # Whether what is held has begun another item.
    for position, line in enumerate(lines):
        option = marks.OPTION.fullmatch(line.text)
        rank = LABELS.find(option[1].lower()) if option else -1
        is_open = bool(draft.options) and draft.key is None
        if option and _is_heading(lines, position, is_next=is_open and rank == len(draft.options)):
            held.append(Line(line.place, f"# {line.text}"))
        elif is_open and not has_moved_on and (key := marks.KEY.match(line.text)):
            draft.options[-1] += _wrapped(held)
            draft.key, held = key[1], []
        elif is_open and option and rank == len(draft.options):
            draft.options[-1] += held
            draft.options.append([line._replace(text=option[2])])
            held, has_moved_on = [], False
        elif option and rank == 0 and not (is_open and _is_species(lines, position)):
            lead = _close(draft, held, is_last=False)
            yield draft
            draft = Draft(lead, [[line._replace(text=option[2])]])
            held, has_moved_on = [], False
        else:
            if is_open and not has_moved_on and 0 < rank <= len(draft.options) + 2:
                draft.fault = draft.fault or _out_of_order(line, draft)
            held.append(line)
            has_moved_on = has_moved_on or _opens_item(line.text)
    lead = _close(draft, held, is_last=True)
    yield from (draft, Draft(lead))


def _opens_item(text: str) -> bool:
    return bool(marks.NUMBER.match(text) or marks.pairs(text)[1:])


def _is_heading(lines: list[Line], position: int, *, is_next: bool) -> bool:
    """ "B. Pharmacologie", above a numbered question."""
    below = next((line.text for line in lines[position + 1 : position + 4] if line.text), "")
    if not marks.NUMBER.match(below):
        return False
    above = [line.text for line in lines[max(position - 3, 0) : position]]
    if is_next:  # It may be the last option, unless it alone stands apart from the others.
        return len(above) == 3 and not above[2] and all(map(marks.OPTION.fullmatch, above[:2]))
    return not above or not above[-1] or lines[position].text[0] == "A" or lines[position].ticked


def _is_species(lines: list[Line], position: int) -> bool:
    """A wrapped line may begin with "A. baumannii"."""
    below = (marks.OPTION.fullmatch(line.text) for line in lines[position + 1 : position + 4])
    opens_list = next((option[1] in "bB" for option in below if option), False)
    follows_option = marks.OPTION.fullmatch(lines[position - 1].text) is not None
    return bool(re.match(r"A\. [a-z]", lines[position].text)) and (follows_option or not opens_list)


def _out_of_order(line: Line, draft: Draft) -> tuple[str, str] | None:
    if re.match(r"[A-Z]\. [a-z]", line.text):  # "S. aureus", "E. coli"
        return None
    label, last = line.text.lstrip("-*• ([")[0].upper(), LABELS[len(draft.options) - 1].upper()
    return line.place, f"option {label} follows option {last}. Is an option or a stem missing?"


def _wrapped(held: list[Line]) -> list[Line]:
    """The held lines that may continue the last option."""

    def continues(line: Line) -> bool:
        text = line.text
        is_new = _opens_item(text) or marks.COMMENT.match(text) or marks.opens_part(text)
        return bool(text) and not is_new

    return list(takewhile(continues, held))


def _close(draft: Draft, held: list[Line], *, is_last: bool) -> list[Line]:
    """Give a draft's last option its wrapped lines, drop its comments, and return the rest."""
    if not draft.options:
        return held
    tail = _wrapped(held)
    is_parted = is_last or any(line.text for line in held[len(tail) :])
    if draft.key is None and not is_last:
        # A line that begins with a capital opens the next question, unless the last was cut short.
        before = draft.options[-1][-1].text
        for n, line in enumerate(tail):
            is_cut = len(before) >= _WRAPPED_CHARACTERS or re.search(
                r"(?i)(?:\b\w{1,3}|,)$", before
            )
            if line.text[0].isupper() and (before[-1:] == "." or not (is_parted and is_cut)):
                tail = tail[:n]
                break
            before = line.text
    elif not is_parted:  # In Aiken, a stem may follow a key at once.
        comment = list(takewhile(lambda line: not line.text[0].isupper(), tail))
        tail = comment if len(comment) < len(tail) else []
    if draft.key is None:
        draft.options[-1] += tail
    rest = held[len(tail) :]
    while start := next(
        (n + 1 for n, line in enumerate(rest[:3]) if marks.COMMENT.match(line.text)), 0
    ):
        if any(line.text for line in rest[: start - 1]) or marks.BARE_CUE.fullmatch(
            rest[start - 1].text
        ):
            break
        rest = rest[start + len(_wrapped(rest[start:])) :]
    return rest
