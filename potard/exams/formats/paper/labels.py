"""Whether a line that looks like an option is one. Its neighbours tell."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from potard.exams.formats.paper import marks
from potard.exams.formats.paper.line import Line
from potard.exams.question import LABELS

_LOOK_AHEAD = 8
# After these, "E. coli" or "F. qui tousse" goes on with the sentence.
_DANGLING = (
    *(f" {word}" for word in ("de", "à", "par", "sur", "avec", "pour", "contre", "et", "ou")),
    *(f" {word}" for word in ("que", "chez", "comme", "of", "to", "by", "with", "and", "or")),
    *(",", "onsieur", "adame", " M.", "Mme", "Mr", "Mrs"),
)
_SPECIES = re.compile(r"[A-Z]\. [a-z]")


def is_upper(line: Line) -> bool:
    return line.option is not None and line.option["label"].isupper()


@dataclass(slots=True)
class Labelled:
    """A line that opens with a letter, among the paper's lines."""

    lines: list[Line]
    position: int
    option: re.Match[str]

    @property
    def rank(self) -> int:
        return LABELS.index(self.option["label"].lower())

    def is_heading(self, *, is_next: bool) -> bool:
        """Like "B. Pharmacologie", above a numbered question."""
        line = self.lines[self.position]
        above = self.lines[max(self.position - 3, 0) : self.position]
        if is_next:  # It may be the last option, unless it alone stands apart from the others.
            stands_out = not above[-1].text and len(above) == 3 and all(a.option for a in above[:2])
        else:
            stands_out = not above or not above[-1].text or line.text[0] == "A" or line.bold
        below = next(self._below(), None) if stands_out else None
        return bool(below and marks.NUMBER.match(below.text)) and self._next_rank() != 1

    def continues(self, first: Line, new_lines: int) -> bool:
        """For the label that a run awaits. `new_lines` above it seemed to open another item."""
        if self.option["label"].isupper() != is_upper(first) or self._is_stem():
            return False
        if not (new_lines or self._is_wrapped()) or self._next_rank() == self.rank + 1:
            return True
        # One line that only looks numbered is a wrapped figure.
        return new_lines == 1 and not self._is_wrapped() and self._next_rank() != 0

    def opens_run(self, *, in_option: bool) -> bool:
        """For the label A. Within an option, "A. baumannii" may be a wrapped line."""
        if self._is_stem():
            return False
        above = self.lines[self.position - 1]
        is_species = in_option and _SPECIES.match(self.option.string) is not None
        if is_species and (above.option or self._is_wrapped()):
            return above.text[-1] in ":?"
        following = self._next_rank()
        return following == 1 or not (is_species or self._is_wrapped() or following == 0)

    def is_misplaced(self, first: Line) -> bool:
        """For a label that a run does not await: whether it is an option all the same."""
        assert first.option
        is_alike = self.option["style"] == first.option["style"]
        is_alike = is_alike and self.option["label"].isupper() == is_upper(first)
        is_species = _SPECIES.match(self.option.string) and not first.option["text"][:1].islower()
        return is_alike and not (is_species or self._is_wrapped() or self._is_stem())

    def _is_stem(self) -> bool:
        """Like "E. coli est :", right above an option A."""
        below = next(self._below(), None) if self.option.string[-1] in ":?" else None
        return below is not None and below.option is not None and below.option["label"] in "aA"

    def _is_wrapped(self) -> bool:
        is_dangling = self.position > 0 and self.lines[self.position - 1].text.endswith(_DANGLING)
        return is_dangling and self.option["style"] == "."

    def _below(self) -> Iterator[Line]:
        following = self.lines[self.position + 1 : self.position + _LOOK_AHEAD]
        return (line for line in following if line.text)

    def _next_rank(self) -> int | None:
        labels = (line.option["label"].lower() for line in self._below() if line.option)
        return next(map(LABELS.index, labels), None)
