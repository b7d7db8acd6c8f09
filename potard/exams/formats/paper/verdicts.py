"""The lines of a correction that call options true or false."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby

from potard.exams.formats.paper.key_lines import VERDICT
from potard.exams.formats.paper.line import Line

_NAMED = re.compile(
    r"(?:(?:Items?|Propositions?) )?((?:[A-H](?:, ?| et ))*[A-H])"
    r"(?: ?[.:)] ?| ?(?:([✓✔✅])|([✗✘❌]))\ufe0f?(?=$| [a-zà-ÿ:(]))"
)


def plain_verdicts(lines: Iterable[Line]) -> Iterator[Line]:
    """Lines like "Item A : Vrai", "A ✅" and "A, C. VRAI" become one an option, in order."""
    split = ((line, _split(line)) for line in lines)
    for are_verdicts, run in groupby(split, key=lambda pair: bool(pair[1])):
        if not are_verdicts:
            yield from (line for line, _ in run)
            continue
        verdicts = [verdict for _, own in run for verdict in own]
        is_one_question = len({line.text[0] for line in verdicts}) == len(verdicts)
        yield from sorted(verdicts, key=lambda line: line.text) if is_one_question else verdicts


def _split(line: Line) -> list[Line]:
    if not (match := _NAMED.match(line.text)):
        return []
    labels, right, wrong = match.groups()
    rest = line.text[match.end() :]
    verdict = f"Vrai{rest}" if right else f"Faux{rest}" if wrong else rest
    if not VERDICT.match(verdict):
        return []
    if line.text[1] in ".)":  # It is plain already.
        return [line]
    return [Line(line.place, f"{label}. {verdict}") for label in re.findall("[A-H]", labels)]
