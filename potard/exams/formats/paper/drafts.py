"""Cutting a paper at its runs of options."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain, takewhile

from potard.exams.formats.paper import key_lines, marks
from potard.exams.formats.paper.labels import Labelled, is_upper
from potard.exams.formats.paper.line import Line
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
    def is_upper(self) -> bool:
        return is_upper(self.options[0][0])


def drafts(lines: list[Line]) -> Iterator[Draft]:
    """Text that follows an option is held until the next line shows whose it is."""
    draft = Draft([])
    held = list[Line]()
    has_moved_on = False  # Whether what is held has begun another item or part.
    for position, line in enumerate(lines):
        label = Labelled(lines, position, line.option) if line.option else None
        first = draft.options[0][0] if draft.options and draft.key is None else None
        is_next = bool(first and label and label.rank == len(draft.options))
        is_within = first is not None and not (has_moved_on or is_next)
        if is_within and (key := key_lines.key_of(line.text)) is not None:
            draft.options[-1] += _wrapped(held)
            draft.key, held = key, []
        elif label and label.is_heading(is_next=is_next):
            held.append(Line(line.place, f"# {line.text}"))
            has_moved_on = True
        elif (
            first and label and is_next and label.continues(first, len(held) if has_moved_on else 0)
        ):
            draft.options[-1] += held
            draft.options.append([line])
            held, has_moved_on = [], False
        elif label and not label.rank and label.opens_run(in_option=is_within and draft.is_upper):
            if first and is_upper(line) > draft.is_upper and not any(own.text for own in held):
                lead = [*draft.lead, *chain(*draft.options)]  # They were the stem's statements.
            else:
                lead = _close(draft, held, is_last=False)
                yield draft
            draft = Draft(lead, [[line]])
            held = []
            has_moved_on = False
        else:
            if first and label and is_within and not draft.fault:
                draft.fault = _out_of_order(label, first, len(draft.options))
            held.append(line)
            has_moved_on = has_moved_on or (first is not None and _is_new(line.text))
    lead = _close(draft, held, is_last=True)
    yield from (draft, Draft(lead))


def _out_of_order(label: Labelled, first: Line, count: int) -> tuple[str, str] | None:
    if not (0 < label.rank <= count + 2 and label.is_misplaced(first)):
        return None
    order = f"option {LABELS[label.rank].upper()} follows option {LABELS[count - 1].upper()}"
    line = label.lines[label.position]
    return line.place, f'{order}, at "{line.text[:40]}". Is an option or a stem missing?'


def _is_new(text: str) -> bool:
    """Whether a line opens an item, a part or a grid."""
    return bool(
        text
        and (marks.NUMBER.match(text) or marks.opens_part(text) or key_lines.is_surely_grid(text))
    )


def _wrapped(held: list[Line]) -> list[Line]:
    """The held lines that may continue the last option."""
    return list(
        takewhile(
            lambda line: line.text and not (_is_new(line.text) or marks.COMMENT.match(line.text)),
            held,
        )
    )


def _close(draft: Draft, held: list[Line], *, is_last: bool) -> list[Line]:
    """Give a draft's last option its wrapped lines, drop its comments, and return the rest."""
    if not draft.options:
        return held
    if draft.key is None:
        tail = _wrapped(held) if is_last else _option_tail(draft.options[-1][-1].text, held)
        draft.options[-1] += tail
        rest = held[len(tail) :]
    else:
        rest = _after_comment(held, is_last=is_last)
    while (start := _comment_start(rest)) is not None:
        rest = _after_comment(rest[start + 1 :], is_last=is_last)
    return rest


def _option_tail(before: str, held: list[Line]) -> list[Line]:
    """A line that begins with a capital opens the next question, unless the last was cut short."""
    tail = _wrapped(held)
    is_parted = any(line.text for line in held[len(tail) :])
    for n, line in enumerate(tail):
        is_cut = len(before) >= _WRAPPED_CHARACTERS or re.search(r"(?:\b\w{1,3}|,)$", before[-5:])
        is_story = marks.PATIENT.match(line.text) is not None
        if line.text[0].isupper() and (before[-1] == "." or is_story or not (is_parted and is_cut)):
            return tail[:n]
        before = line.text
    return tail


def _comment_start(lines: list[Line]) -> int | None:
    for n, line in enumerate(lines):
        if line.text:
            is_heading = key_lines.BARE_CUE.fullmatch(line.text)
            return n if marks.COMMENT.match(line.text) and not is_heading else None
    return None


def _after_comment(held: list[Line], *, is_last: bool) -> list[Line]:
    """A comment ends with its paragraph. In Aiken, a stem may follow a key with no gap."""
    comment = _wrapped(held)
    if not (is_last or any(line.text for line in held[len(comment) :])):
        comment = comment[: next((n for n, own in enumerate(comment) if own.text[0].isupper()), 0)]
    return held[len(comment) :]
