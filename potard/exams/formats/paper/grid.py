"""Keys that stand apart from their questions: in a grid, or in a commented correction."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from potard.errors import PotardError
from potard.exams.formats.entry import Entry
from potard.exams.formats.paper import key_lines, marks
from potard.exams.formats.paper.drafts import Draft, drafts
from potard.exams.formats.paper.line import Line
from potard.exams.formats.paper.lines import read_lines
from potard.exams.formats.paper.options import Options, read_options

_ROW_NAME = r"(?i:(?:questions?|qcm|n°|r[ée]ponses?|answers?|keys?)\W{0,4})?"
_NUMBERS_ROW = re.compile(rf"[| ]*{_ROW_NAME}((?:[Qq]?\d+[| ]+)+[Qq]?\d+)[| ]*")
_LETTERS_ROW = re.compile(rf"[| ]*{_ROW_NAME}([A-Ha-h][A-Ha-h,| ]*)")
_TICKS_ROW = re.compile(r"\W*(?i:qcm |q)?(\d{1,6})\W+((?:[VF][ |,;]*){3,26})")
_CELLS_ROW = re.compile(r"[| ]*(\d{1,6}) ?[|;] ?([A-H][A-H, ]*)[|;]")
_TABLE_RULE = re.compile(r"\|[-:| ]*")
# What may follow the letters of a commented key. "3. A patient…" has none.
_AFTER_LETTERS = re.compile(r"$| ?[.:,()–—-]| car | because ")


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
        lines = [line for line in draft.lead if not _TABLE_RULE.fullmatch(line.text)]
        written = [n for n, line in enumerate(lines) if line.text]
        texts = ["", *(lines[n].text for n in written), ""]
        end = 0
        for rank, n in enumerate(written):
            place, text = lines[n][:2]
            if found := self._found(*texts[rank : rank + 3], is_end=not draft.options):
                self.keys += [Key(place, *pair) for pair in found]
                self._awaited, self.is_open, end = None, True, n + 1
            elif marks.KEYS_HEADING.match(text) and key_lines.key_of(text) is None:
                self.is_open = True
            elif self.is_open and (number := marks.number(text)) is not None:
                self._awaited = (place, number)
        return [] if self.is_open and not draft.options else lines[end:]

    def take_options(self, draft: Draft, options: Options) -> None:
        """The key that verdicts ("A. Vrai") or ticked options give the last number."""
        if self._awaited and draft.fault:
            raise PotardError(": ".join(draft.fault))
        if self._awaited and (letters := draft.key or options.key):
            self.keys.append(Key(*self._awaited, letters))
        self._awaited = None

    def _found(self, above: str, line: str, below: str, *, is_end: bool) -> list[tuple[int, str]]:
        if pairs := key_lines.pairs(line):
            # Above options, "1. A" and "2. AB" are the statements of a stem.
            is_run = is_end and (key_lines.pairs(above) or key_lines.pairs(below))
            if self.is_open or is_run or key_lines.is_surely_grid(line):
                return pairs
        if (numbers := _NUMBERS_ROW.fullmatch(above)) and (letters := _LETTERS_ROW.fullmatch(line)):
            row = re.findall(r"\d{1,6}", numbers[1])
            cells = re.findall(r"\w+(?:, ?\w+)*", letters[1])
            return list(zip(map(int, row), cells, strict=True)) if len(row) == len(cells) else []
        return self._commented(line) if self.is_open else []

    def _commented(self, line: str) -> list[tuple[int, str]]:
        if ticks := _TICKS_ROW.fullmatch(line):
            marked = zip("ABCDEFGH", re.findall("[VF]", ticks[2]), strict=False)
            return [(int(ticks[1]), "".join(label for label, mark in marked if mark == "V"))]
        if cells := _CELLS_ROW.match(line):
            return [(int(cells[1]), cells[2])]
        if (number := marks.NUMBER.match(line)) and (rest := line[number.end() :]):
            letters = key_lines.key_of(rest)
            if letters is None and (own := key_lines.letters_of(rest)):
                is_bare = not rest.startswith(own) or _AFTER_LETTERS.match(rest, len(own))
                letters = own if is_bare and not re.search("[I-Z]", own) else None
            return [] if letters is None else [(marks.number(line) or 0, letters)]
        key = key_lines.key_of(line)
        return [(self._awaited[1], key)] if self._awaited and key is not None else []


def read(text: str, source: str) -> list[Key]:
    """The keys of a file that holds nothing else."""
    grid = Grid(is_open=True)
    for draft in drafts(read_lines(text, source)):
        grid.take(draft)
        grid.take_options(draft, read_options(draft.options))
    return grid.keys


def assign(entries: Sequence[Entry], keys: Sequence[Key]) -> None:
    """Where the numbering restarts, a number's second key goes to its second question."""
    waiting: dict[int | None, list[Entry]] = defaultdict(list)
    written: dict[int | None, list[Key]] = defaultdict(list)
    for entry in entries:
        waiting[entry.number].append(entry)
    for key in keys:
        written[key.number].append(key)
    if len(waiting) < len(entries) and [key.number for key in keys] == [
        *range(1, len(entries) + 1)
    ]:
        waiting = {n: [entry] for n, entry in enumerate(entries, 1)}  # The grid counts on.
    for number, own in written.items():
        questions = waiting.get(number, [])
        if len(questions) == 1 and len({re.sub(r"\W|ET", "", k.letters.upper()) for k in own}) == 1:
            own = own[:1]  # A grid may be followed by a commented correction.
        if len(own) != len(questions):
            raise PotardError(
                f"{own[-1].place}: the number {number} has {len(own)} key(s) "
                f"and {len(questions)} question(s)."
            )
        for entry, key in zip(questions, own, strict=True):
            entry.key = entry.key or key.letters
