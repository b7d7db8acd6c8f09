"""The lines of a correction that call options true or false."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby

from potard.exams.formats.paper.key_lines import VERDICT
from potard.exams.formats.paper.pages import Placed

_LABELS = r"(?:Items? |Propositions? )?((?:[A-H](?:, ?| et ))*[A-H])"
_LINE = re.compile(rf"{_LABELS}(?: ?[.:)] ?(?=[VFvf])| ?(?:([✓✔✅])|([✗✘❌]))\ufe0f?)")


def plain_verdicts(lines: Iterable[Placed]) -> Iterator[Placed]:
    """Lines like "Item A : Vrai", "A ✅" and "A, C. VRAI" become one an option, in order."""
    split = ((line, _split(*line)) for line in lines)
    for are_verdicts, run in groupby(split, key=lambda pair: bool(pair[1])):
        if not are_verdicts:
            yield from (line for line, _ in run)
            continue
        verdicts = [verdict for _, own in run for verdict in own]
        is_one_question = len({text[0] for _, text in verdicts}) == len(verdicts)
        yield from sorted(verdicts, key=lambda line: line[1]) if is_one_question else verdicts


def _split(place: str, text: str) -> list[Placed]:
    if not (match := _LINE.match(text)):
        return []
    labels, right, wrong = match.groups()
    rest = text[match.end() :]
    verdict = f"Vrai{rest}" if right else f"Faux{rest}" if wrong else rest
    if not VERDICT.match(verdict):
        return []
    return [(place, f"{label}. {verdict}") for label in re.findall("[A-H]", labels)]
