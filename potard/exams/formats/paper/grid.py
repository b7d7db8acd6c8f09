"""Keys that stand apart from their questions: in a grid, or in a commented correction."""

import re
from collections import defaultdict, deque
from collections.abc import Sequence
from dataclasses import dataclass

from potard.errors import PotardError
from potard.exams.formats.entry import Entry
from potard.exams.formats.paper import marks
from potard.exams.formats.paper.drafts import Draft, drafts
from potard.exams.formats.paper.lines import Line, read_lines
from potard.exams.question import LABELS

_ROW_NAME = r"(?i:(?:questions?|qcm|n°|r[ée]ponses?|answers?|keys?)\W*)?"
_NUMBERS_ROW = re.compile(rf"[| ]*{_ROW_NAME}((?:[Qq]?\d+[| ]+)+[Qq]?\d+)[| ]*")
_LETTERS_ROW = re.compile(rf"[| ]*{_ROW_NAME}([A-Ha-h][A-Ha-h,| ]*)")
# Letters, then perhaps a comment. "3. A patient…" is no key.
_COMMENTED = re.compile(
    rf"(?:{marks.CUE}[:= ]+)?({marks.LETTERS})(?:$| ?[.:,()–—-]| car | because )", re.I
)
_FILLER = re.compile(rf"[-:| ]*(?:{_ROW_NAME})*")


@dataclass(frozen=True)
class Key:
    place: str
    number: int
    letters: str


class Grid:
    """Collects the keys that it is shown, draft after draft."""

    def __init__(self, *, is_open: bool = False) -> None:
        self.keys: list[Key] = []
        self.is_open = is_open
        """Whether the paper is in its part of keys."""
        self._awaited: tuple[str, int] | None = None

    def take(self, draft: Draft) -> list[Line]:
        """Note the keys above a draft's options, and return the lines that follow them."""
        lines = [line for line in draft.lead if not _FILLER.fullmatch(line.text) or _is_kept(line)]
        end, has_heading = 0, False
        for n, line in enumerate(lines):
            found = self._found(line, lines[n + 1 : n + 2], lines[max(n - 1, 0) : n], draft)
            if found:
                self.keys += [Key(line.place, *pair) for pair in found]
                self._awaited, self.is_open, end = None, True, n + 1
            elif marks.KEYS_HEADING.fullmatch(line.text) and not marks.KEY.match(line.text):
                self.is_open = has_heading = True
            elif (number := marks.number(line.text)) is not None:
                self._awaited = (line.place, number)
        if has_heading and not end and not draft.options:
            return []
        return [] if end and not draft.options else lines[end:]

    def take_verdicts(self, letters: str) -> None:
        """The key that a run of "A. Vrai", "B. Faux" gives the last question named."""
        if self._awaited:
            self.keys.append(Key(*self._awaited, letters))
        self._awaited = None

    def _found(
        self, line: Line, below: list[Line], above: list[Line], draft: Draft
    ) -> list[tuple[int, str]]:
        pairs = marks.pairs(line.text)
        # Above options, "1. A" and "2. AB" are the statements of a stem.
        is_run = not draft.options and any(marks.pairs(other.text) for other in below + above)
        if pairs and (self.is_open or pairs[1:] or is_run):
            return pairs
        numbers, letters = (above and _NUMBERS_ROW.fullmatch(above[0].text)), None
        if numbers and (letters := _LETTERS_ROW.fullmatch(line.text)):
            row, cells = (
                re.findall(r"\d{1,6}", numbers[1]),
                re.findall(r"\w+(?:, ?\w+)*", letters[1]),
            )
            return list(zip(map(int, row), cells, strict=True)) if len(row) == len(cells) else []
        if not self.is_open:
            return []
        number = marks.NUMBER.match(line.text)
        if number and (key := _COMMENTED.match(line.text, number.end())) and _is_key(key[1]):
            return [(marks.number(line.text) or 0, key[1])]
        if self._awaited and (key := marks.KEY.match(line.text)):
            return [(self._awaited[1], key[1])]
        return []


def _is_kept(line: Line) -> bool:
    return not line.text or marks.KEYS_HEADING.fullmatch(line.text) is not None


def _is_key(letters: str) -> bool:
    return not re.search("[i-z]", re.sub(r"\b(?:et|and)\b", "", letters.lower()))


def verdicts(draft: Draft) -> str | None:
    """The key that a draft gives if its options only say "Vrai" or "Faux" of each letter."""
    rulings = [marks.VERDICT.match(text) for text in draft.texts]
    if not rulings or not all(rulings):
        return None
    return " ".join(k for k, ruling in zip(LABELS, rulings, strict=False) if ruling and ruling[1])


def read(text: str, source: str) -> list[Key]:
    """The keys of a file that holds nothing else."""
    grid = Grid(is_open=True)
    for draft in drafts(read_lines(text, source)):
        grid.take(draft)
        if letters := draft.key or verdicts(draft) or draft.marked_key:
            grid.take_verdicts(letters)
    return grid.keys


def assign(entries: Sequence[Entry], keys: Sequence[Key]) -> None:
    """Where the numbering restarts, a number's second key goes to its second question."""
    waiting: dict[int | None, deque[Entry]] = defaultdict(deque)
    written: dict[int | None, list[Key]] = defaultdict(list)
    for entry in entries:
        waiting[entry.number].append(entry)
    for key in keys:
        written[key.number].append(key)
    if len(waiting) < len(entries) and [key.number for key in keys] == [
        *range(1, len(entries) + 1)
    ]:
        waiting = {n: deque([entry]) for n, entry in enumerate(entries, 1)}  # The grid counts on.
    for number, own in written.items():
        questions = waiting.get(number, ())
        if len(questions) == 1 and len({key.letters for key in own}) == 1:
            own = own[:1]  # A grid may be followed by a commented correction.
        if len(own) != len(questions):
            raise PotardError(
                f"{own[-1].place}: the number {number} has {len(own)} key(s) "
                f"and {len(questions)} question(s)."
            )
        for entry, key in zip(questions, own, strict=True):
            entry.key = entry.key or key.letters
