"""What can be true or false in a question: its options, unless they point at each other."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Self

from potard.exams.question import Labels, Question
from potard.text import fold

_ITEMS = r"(?:reponses?|propositions?|affirmations?|items?|answers?|options?|statements?)"
_ABOVE = r"(?: (?:ci-dessus|precedentes?|proposees?|above|previous))?"
_RIGHT = (
    r"(?: (?:n'est|ne sont|sont|est|is|are))?(?: (?:exacte|juste|vraie|correcte?|bonne|true)s?)?"
)
_NONE = re.compile(
    rf"(?:aucune?(?: des| de ces)? {_ITEMS}|none of (?:the|these){_ABOVE}(?: {_ITEMS})?)"
    rf"{_ABOVE}{_RIGHT}|toutes (?:les|ces) {_ITEMS}{_ABOVE} sont (?:fausses|inexactes)"
)
_ALL = re.compile(
    rf"(?:tou(?:te)?s (?:les|ces) {_ITEMS}|all (?:of )?(?:the|these){_ABOVE}(?: {_ITEMS})?)"
    rf"{_ABOVE}{_RIGHT}"
)
_COMBINATION = re.compile(r"\(?\d(?:(?:[ ,+;&/-]|et|and)+\d)*\)?(?: (?:only|seulement))?")
_NUMBER = re.compile(r"(?:^|(?<=\s))\(?(\d) ?[.)/-]\s")


@dataclass(frozen=True)
class Claims:
    stem: str
    """Without its numbered statements."""
    texts: dict[str, str]
    """The options by label, or the numbered statements that they combine, by number."""
    combinations: dict[str, Labels] = field(default_factory=dict)
    """The statements of each option, for a question whose options read "1+3"."""
    none: str | None = None
    """The label of "none of the above"."""
    all: str | None = None

    @classmethod
    def of(cls, question: Question) -> Self:
        options = {label: fold(text).rstrip(" .") for label, text in question.options.items()}
        none, every = (
            next((label for label in options if pattern.fullmatch(options[label])), None)
            for pattern in (_NONE, _ALL)
        )
        plain = {label: text for label, text in options.items() if label not in (none, every)}
        stem, statements = _statements(question.stem)
        listed = {label: frozenset(re.findall(r"\d", text)) for label, text in plain.items()}
        if all(
            _COMBINATION.fullmatch(plain[k]) and listed[k] <= statements.keys() for k in plain
        ) and any(len(numbers) > 1 for numbers in listed.values()):
            listed |= {none: frozenset()} if none else {}
            listed |= {every: frozenset(statements)} if every else {}
            return cls(stem, statements, listed)
        if len(plain) < 2:
            return cls(question.stem, question.options)
        return cls(question.stem, question.options, none=none, all=every)

    def plain(self, labels: Iterable[str]) -> list[str]:
        """Without "none of the above" and "all of the above"."""
        return [label for label in labels if label not in (self.none, self.all)]

    def selected(self, key: Labels) -> dict[str, bool]:
        """For each claim with a content of its own, whether the key selects it."""
        if self.combinations:
            return {n: any(n in self.combinations[label] for label in key) for n in self.texts}
        return {label: label in key or self.all in key for label in self.plain(self.texts)}


def _statements(stem: str) -> tuple[str, dict[str, str]]:
    """The stem's opening, and its statements if they are numbered from 1."""
    opening, *parts = _NUMBER.split(stem)
    if parts[::2] != [str(number) for number in range(1, len(parts) // 2 + 1)]:
        return stem, {}
    return opening.strip(), {
        n: text.strip() for n, text in zip(parts[::2], parts[1::2], strict=True)
    }
