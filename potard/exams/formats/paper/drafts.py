"""Cutting a paper at its runs of options."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import takewhile

from potard.exams.formats.paper import key_lines, marks
from potard.exams.formats.paper.lines import Line
from potard.exams.question import LABELS

# A line shorter than this was not ended by the page's edge.
_WRAPPED_CHARACTERS = 35
_LOOK_AHEAD = 8
# After these, "E. coli" or "F. qui tousse" goes on with the sentence.
_DANGLING = (
    ",",
    *(
        f" {word}"
        for word in ("de", "à", "par", "sur", "avec", "pour", "contre", "et", "ou", "que")
    ),
    *(f" {word}" for word in ("chez", "comme", "of", "to", "by", "with", "and", "or")),
    *("onsieur", "adame", " M.", "Mme", "Mr", "Mrs"),
)


@dataclass
class Draft:
    """A run of options, and all the lines since the last one. A paper's end has no options."""

    lead: list[Line]
    options: list[list[Line]] = field(default_factory=list)
    key: str | None = None
    fault: tuple[str, str] | None = None
    """Where, and what."""


def drafts(lines: list[Line]) -> Iterator[Draft]:
    """Text that follows an option is held until the next line shows whose it is."""
    draft, held = Draft([]), list[Line]()
    has_moved_on = False  # Whether what is held has begun another item or part.
    for position, line in enumerate(lines):
        is_open = bool(draft.options) and draft.key is None
        rank = LABELS.find(line.option["label"].lower()) if line.option else -1
        is_next = is_open and rank == len(draft.options)
        if (
            is_open
            and not (is_next or has_moved_on)
            and (key := key_lines.key_of(line.text)) is not None
        ):
            draft.options[-1] += _wrapped(held)
            draft.key, held = key, []
        elif line.option and _is_heading(lines, position, is_next=is_next):
            held.append(Line(line.place, f"# {line.text}"))
            has_moved_on = True
        elif is_next and _continues(lines, position, draft, held if has_moved_on else []):
            draft.options[-1] += held
            draft.options.append([line])
            held, has_moved_on = [], False
        elif rank == 0 and _opens_run(
            lines, position, is_open=is_open and not has_moved_on and _case(draft.options[0][0])
        ):
            if (
                is_open
                and not any(line.text for line in held)
                and _case(line) > _case(draft.options[0][0])
            ):
                lead = draft.lead + [
                    own for option in draft.options for own in option
                ]  # Statements.
            else:
                lead = _close(draft, held, is_last=False)
                yield draft
            draft, held, has_moved_on = Draft(lead, [[line]]), [], False
        else:
            if is_open and not (has_moved_on or is_next) and 0 < rank <= len(draft.options) + 2:
                draft.fault = draft.fault or _out_of_order(lines, position, draft)
            held.append(line)
            has_moved_on = has_moved_on or (is_open and _is_new(line.text))
    lead = _close(draft, held, is_last=True)
    yield from (draft, Draft(lead))


def _is_new(text: str) -> bool:
    """Whether a line opens an item, a part or a grid."""
    return bool(
        text
        and (marks.NUMBER.match(text) or marks.opens_part(text) or key_lines.is_surely_grid(text))
    )


def _case(line: Line) -> bool:
    return line.option is not None and line.option["label"].isupper()


def _below(lines: list[Line], position: int) -> Iterator[Line]:
    return (line for line in lines[position + 1 : position + _LOOK_AHEAD] if line.text)


def _next_label(lines: list[Line], position: int) -> str:
    return next(
        (line.option["label"] for line in _below(lines, position) if line.option), ""
    ).lower()


def _is_heading(lines: list[Line], position: int, *, is_next: bool) -> bool:
    """Like "B. Pharmacologie", above a numbered question."""
    line, above = lines[position], lines[max(position - 3, 0) : position]
    if is_next:  # It may be the last option, unless it alone stands apart from the others.
        stands_out = not above[-1].text and [bool(own.option) for own in above[:2]] == [True] * 2
    else:
        stands_out = not above or not above[-1].text or line.text[0] == "A" or line.bold
    below = next(_below(lines, position), None) if stands_out else None
    return (
        below is not None
        and marks.NUMBER.match(below.text) is not None
        and _next_label(lines, position) != "b"
    )


def _is_stem(lines: list[Line], position: int) -> bool:
    """Like "E. coli est :", right above an option A."""
    below = next(_below(lines, position), None) if lines[position].text[-1] in ":?" else None
    return below is not None and below.option is not None and below.option["label"] in "aA"


def _is_wrapped(lines: list[Line], position: int) -> bool:
    option = lines[position].option
    is_dangling = lines[position - 1].text.endswith(_DANGLING)
    return is_dangling and option is not None and option["style"] == "."


def _continues(lines: list[Line], position: int, draft: Draft, new: list[Line]) -> bool:
    """Whether a line with the next label is the next option. `new` may be another item's text."""
    line = lines[position]
    if _case(line) != _case(draft.options[0][0]) or _is_stem(lines, position):
        return False
    if not (new or _is_wrapped(lines, position)):
        return True
    goes_on = _next_label(lines, position) == LABELS[(len(draft.options) + 1) % len(LABELS)]
    # One line that only looks numbered is a wrapped figure.
    return goes_on or (
        len(new) == 1 and not _is_wrapped(lines, position) and _next_label(lines, position) != "a"
    )


def _opens_run(lines: list[Line], position: int, *, is_open: bool) -> bool:
    if _is_stem(lines, position):
        return False
    is_species = is_open and re.match(r"A\. [a-z]", lines[position].text)
    if is_species and (lines[position - 1].option or _is_wrapped(lines, position)):
        return lines[position - 1].text[-1] in ":?"
    is_doubtful = is_species or (position and _is_wrapped(lines, position))
    return _next_label(lines, position) == "b" or not (
        is_doubtful or _next_label(lines, position) == "a"
    )


def _out_of_order(lines: list[Line], position: int, draft: Draft) -> tuple[str, str] | None:
    line, first = lines[position], draft.options[0][0]
    assert line.option
    assert first.option
    is_alike = line.option["style"] == first.option["style"] and _case(line) == _case(first)
    is_species = re.match(r"[A-Z]\. [a-z]", line.text) and not first.option["text"][:1].islower()
    if not is_alike or is_species or _is_wrapped(lines, position) or _is_stem(lines, position):
        return None
    label, last = line.option["label"].upper(), LABELS[len(draft.options) - 1].upper()
    return line.place, f"option {label} follows option {last}. Is an option or a stem missing?"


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
