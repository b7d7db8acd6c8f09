"""What stands above a run of options: items without options, a preamble, and the stem."""

import re
from dataclasses import dataclass

from potard.exams.formats.paper import key_lines, marks
from potard.exams.formats.paper.line import Line
from potard.exams.question import Skipped

_OWN_LINE = re.compile(r"[-•*|] ?|(?:[IVX]+|[a-h])[.)] ")


@dataclass(frozen=True)
class Lead:
    optionless: list[tuple[int, Skipped]]
    """By number."""
    preamble: list[str]
    number: int | None
    stem: str
    single: bool
    """Whether the number names the question as one with a single answer: "QCS 3"."""
    key: str | None = None


def read_lead(lines: list[Line], options: list[str], expected: int) -> Lead:
    """`expected` is the number after the last question's."""
    starts = _item_starts(lines, options, expected)
    if not starts:
        texts = [line.text for line in lines]
        last_text = max((n for n, text in enumerate(texts) if text), default=0)
        heading = max((n + 1 for n in range(last_text) if texts[n].startswith("#")), default=0)
        return Lead([], texts[:heading], None, unwrapped(texts[heading:]).lstrip("# "), False)
    preamble = [line.text for line in lines[: starts[0]]]
    optionless = []
    for start, end in zip(starts, [*starts[1:], *([] if options else [len(lines)])], strict=False):
        place, text = lines[start][:2]
        texts = [line.text for line in lines[start:end]]
        optionless.append(
            (marks.number(text) or 0, Skipped.of(place, "no options", " ".join(texts)))
        )
        part = next((n for n in range(1, len(texts)) if marks.opens_part(texts[n])), len(texts))
        preamble += texts[part:]
    first, *rest = (line.text for line in lines[starts[-1] :])
    number = marks.NUMBER.match(first)
    assert number is not None
    single = (number["word"] or "").lower() in {"qcs", "qcu", "qru"}
    if number["word"] and any(rest) and (pairs := key_lines.pairs(first)):  # "QCM 1 : AC"
        return Lead(optionless, preamble, pairs[0][0], unwrapped(rest), single, pairs[0][1])
    stem, key = key_lines.split_key(unwrapped([first[number.end() :], *rest]))
    return Lead(optionless, preamble, marks.number(first), stem, single, key_lines.key_of(key))


def _item_starts(lines: list[Line], options: list[str], expected: int) -> list[int]:
    """The lines whose number opens an item, and not a statement, a rule or a wrapped line."""
    numbered = {
        n: number for n, line in enumerate(lines) if (number := marks.number(line.text)) is not None
    }
    ranks = list(numbered)
    count = numbered[ranks[-1]] if ranks else 0
    if 2 <= count <= len(ranks) and [numbered[n] for n in ranks[-count:]] == [*range(1, count + 1)]:
        above = [line.text for line in lines[: ranks[-count]] if line.text]
        combine = sum(bool(re.match(r"\W?\d", text)) for text in options) > len(options) / 2
        is_asked = above and (combine or above[-1].endswith((":", "?")))
        if is_asked or len(ranks) > count:
            del ranks[-count:]
    # Above the number that was expected, others are figures within a case.
    ranks = ranks[next((rank for rank, n in enumerate(ranks) if numbered[n] == expected), 0) :]
    starts: list[int] = []
    for n in ranks:
        if starts and numbered[n] == 1 and n == ranks[-1] and numbered[starts[0]] == 1:
            starts = [n]  # What was numbered before is the paper's rules.
        elif not starts or numbered[n] == numbered[starts[-1]] + 1 or not lines[n - 1].text:
            starts.append(n)
    return starts


def unwrapped(lines: list[str]) -> str:
    """One paragraph, but for the statements and bullets in it."""
    return "".join(
        ("\n" if marks.NUMBER.match(line) or _OWN_LINE.match(line) else " ") + line
        for line in lines
        if line
    ).strip()
