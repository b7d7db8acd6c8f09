"""Aiken whose items each open with their Moodle type. Plain Aiken is read as a paper."""

import re
from collections.abc import Iterator
from itertools import groupby

from potard.exams.formats.entry import Entry, Item, marked, true_or_false
from potard.exams.formats.keys import is_ticked
from potard.exams.question import Skipped

_CHOICES = {"multichoice", "truefalse"}
_OTHERS = {"essay", "shortanswer", "description", "cloze", "numerical", "order", "matching"}
_TYPED = re.compile(r"\n(?:multichoice|truefalse|shortanswer)[ \t]*\n")
_OPTION = re.compile(r"(\d{1,2}|[A-Za-z])[.)]\s+(.*)")
_AFTERWORD = re.compile(r"(?i)(answer) ?:|feedback ?:|gfeed\.")


def recognises(text: str) -> bool:
    return _TYPED.search(f"\n{text}") is not None


def entries(text: str, source: str) -> Iterator[Item]:
    numbered = enumerate(map(str.strip, text.split("\n")), 1)
    for _, block in filter(lambda run: run[0], groupby(numbered, key=lambda line: bool(line[1]))):
        numbers, lines = zip(*block, strict=True)
        if lines[0] != "category":
            yield _item(f"{source}, line {numbers[0]}", list(lines))


def _item(place: str, lines: list[str]) -> Item:
    kind = lines.pop(0) if lines[0] in _CHOICES | _OTHERS else "multichoice"
    end = next((n for n, line in enumerate(lines) if _AFTERWORD.match(line)), len(lines))
    key = next((line[m.end() :] for line in lines if (m := _AFTERWORD.match(line)) and m[1]), None)
    options: list[re.Match[str]] = []
    while kind == "multichoice" and end > 1 and (option := _OPTION.fullmatch(lines[end - 1])):
        options.append(option)
        end -= 1
    stem = re.sub(r"^\d+[.)]\s+", "", "\n".join(lines[:end]))
    if kind == "truefalse":
        truth = is_ticked(key) if key else None
        return marked(place, {"stem": stem, "single": True}, true_or_false(truth))
    if not options:
        return Skipped.of(place, kind if kind in _OTHERS else "no options", stem)
    options.reverse()
    if key and (named := set(re.findall(r"\d+", key))) and named <= {o[1] for o in options}:
        return marked(place, {"stem": stem}, [(o[2], o[1] in named) for o in options])
    return Entry(place, {"stem": stem, "options": [option[2] for option in options]}, key)
