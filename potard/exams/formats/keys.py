"""Keys as people write them: letters, numbers, ticks, or the text of the options."""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache, partial

from potard.errors import PotardError
from potard.exams.question import Labels, Question
from potard.text import fold, letters, tidy

Form = Callable[[object, Question], Labels | None]
"""The options that a key names, or None if it is not written in this form."""

_RIGHT = {"1", "x", "v", "t", "vrai", "true", "oui", "yes"}
_WRONG = {"0", "", "f", "faux", "false", "non", "no", "none", "aucune", "n/a", "-"}
_VOID = re.compile(r"(?i)aucune?\b|none\b|n/a|annul|neutralis")


def by_letters(written: object, question: Question) -> Labels | None:
    """`["a", "c"]`, `a|c`, `AC`, `A, C` or `A et C`."""
    labels = _labels(_joined(written))
    return labels if labels.issubset(question.options) else None


@lru_cache(maxsize=256)
def _labels(text: str) -> Labels:
    return frozenset(re.sub(r"\b(?:et|and|options?)\b|[\W_]", "", text.lower()))


def _by_numbers(first: int, written: object, question: Question) -> Labels | None:
    text = re.sub(r"\.0$", "", _joined(written).strip())
    labels = list(question.options)
    if re.search(r"^-|[^\W0-9]", re.sub(r"\b(?:et|and)\b", "", text)):
        return None
    numbers = re.findall(r"\d{1,2}" if first + len(labels) > 10 else r"\d", text)
    ranks = [int(number) - first for number in numbers]
    if text.isdigit() and ranks != sorted(set(ranks)):  # "13" may be 1 and 3, and "30" is thirty.
        return None
    in_range = all(0 <= rank < len(labels) for rank in ranks)
    return frozenset(labels[rank] for rank in ranks) if in_range else None


def _by_ticks(written: object, question: Question) -> Labels | None:
    """One mark an option: `1 0 1`, `VFV` or `[true, false, true]`."""
    text = _joined(written).lower().strip()
    marks = list(text) if re.fullmatch("[01]{3,}|[vtf]{2,}", text) else re.findall(r"\w+", text)
    if len(marks) != len(question.options) or not set(marks) <= _RIGHT | _WRONG:
        return None
    return frozenset(k for k, mark in zip(question.options, marks, strict=True) if mark in _RIGHT)


def _by_text(written: object, question: Question) -> Labels | None:
    """An option's text, perhaps after its letter; or several, parted by `|`, `;` or lines."""
    whole = _joined(written, "|")
    for simplify in (tidy, lambda text: fold(tidy(text)).rstrip(" .")):
        labels: dict[str, set[str]] = {}
        for label, text in question.options.items():
            for form in (
                text,
                *(f"{k}{end} {text}" for k in (label, label.upper()) for end in ".)"),
            ):
                labels.setdefault(simplify(form), set()).add(label)
        for parts in ([whole], re.split(r"[|;\n]", whole), whole.split(",")):
            if all(simplify(part) in labels for part in parts):
                return frozenset(label for part in parts for label in labels[simplify(part)])
    return None


def is_ticked(written: object) -> bool | None:
    mark = _joined(written).strip().lower()
    return True if mark in _RIGHT else False if mark in _WRONG else None


def is_blank(written: object) -> bool:
    return not _joined(written).strip()


def form_of(
    keys: Sequence[tuple[object, Question]], count_from: int | None, hint: int | None, source: str
) -> Form:
    """The form that reads the most keys of a file. `hint` is how the file numbers its options."""
    if all(by_letters(*key) is not None for key in keys):
        return by_letters
    numbers = {n: partial(_by_numbers, n) for n in (0, 1) if count_from in {n, None}}
    forms: list[Form] = [by_letters, _by_ticks, *numbers.values(), _by_text]
    readings = {form: [form(*key) for key in keys] for form in forms}
    fewest = min(read.count(None) for read in readings.values())
    best, *tied = (form for form in forms if readings[form].count(None) == fewest)
    if best not in numbers.values() or all(readings[form] == readings[best] for form in tied):
        return best
    settled = hint if count_from is None else count_from
    if settled in numbers and numbers[settled] in (best, *tied):
        return numbers[settled]
    if _by_text in tied:
        raise PotardError(
            f"{source}: the keys could be the options' text or their numbers. Write them as "
            "letters, or if they are numbers add --count-from 0 or --count-from 1."
        )
    raise PotardError(
        f"{source}: the keys are numbers that could count from 0 or from 1. "
        "Add --count-from 0 or --count-from 1."
    )


def read_key(form: Form, written: object, question: Question, subject: str) -> Labels:
    for read in (form, by_letters, _by_text):
        if (labels := read(written, question)) is not None:
            return labels
    if _VOID.match(_joined(written)):  # A question that was withdrawn has no key.
        return frozenset()
    options = letters(question.options)
    raise PotardError(f'{subject} is "{_joined(written)[:40]}" but the options are {options}.')


def _joined(written: object, between: str = " ") -> str:
    if isinstance(written, str):
        return written
    parts = written if isinstance(written, list) else [written]
    return between.join(str(part) for part in parts if part is not None)
