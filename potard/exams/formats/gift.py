"""Moodle's GIFT."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from potard.exams.formats.entry import Entry, Item, marked, true_or_false
from potard.exams.formats.moodle import field_text
from potard.exams.question import LABELS, Exam, Question, Skipped

_TITLE = re.compile(r"^[ \t]*(?:::(?!:)[^\n]*::|\$CATEGORY:)", re.MULTILINE)
_ANSWERS = re.compile(r"\{\s*(?:[=~]|(?:T|F|TRUE|FALSE)\s*[#}])")
_ESCAPED = re.compile(r"\\([\\:#={}~n])")
_FORMAT = re.compile(r"\s*\[(html|moodle|plain|markdown)\]")
_OPTION = re.compile(r"([=~])\s*(?:%(-?\d+(?:[.,]\d*)?)%)?([^=~#]*)[^=~]*")
_HTML_SIGN = re.compile(r'(?<=\w)=(?=")|(?<=&)#')  # Of an attribute or an entity, left unescaped.
# What GIFT has no place for is kept in a comment, which Moodle ignores.
_NOTE = "// potard "


def has_titles(text: str) -> bool:
    return "{" in text and _TITLE.search(text) is not None


def has_answers(text: str) -> bool:
    return _ANSWERS.search(text) is not None


def entries(text: str, source: str) -> Iterator[Item]:
    for number, lines in _blocks(text):
        body = "\n".join(line for line in lines if not line.startswith(("//", "$CATEGORY:")))
        if body:
            item = _item(f"{source}, line {number}", body)
            note = next((line for line in lines if line.startswith(_NOTE)), None)
            yield _restore(item, note) if note and isinstance(item, Entry) else item


def _blocks(text: str) -> Iterator[tuple[int, list[str]]]:
    """A question ends at a title, or at a blank line outside its braces."""
    lines: list[str] = []
    start, is_open, has_text = 1, False, False
    for number, line in enumerate(map(str.strip, text.split("\n")), 1):
        if lines and ((has_text and line.startswith("::")) or not (line or is_open)):
            yield start, lines
            lines, is_open, has_text = [], False, False
        if line and not line.startswith("//"):
            start = start if has_text else number
            has_text = True
            if braces := re.findall(r"[{}]", _masked(line)):
                is_open = braces[-1] == "{"
        lines += [line] if line else []
    yield start, lines


def _masked(text: str) -> str:
    """The text with its escapes hidden, so that a match's span is also the original's."""
    return _ESCAPED.sub("__", text)


def _item(place: str, body: str) -> Item:
    name = None
    if title := re.match(r"::(.*?)::", _masked(body), re.DOTALL):
        name = _unescape(body[2 : title.end(1)]).strip()
        body = body[title.end() :]
    mask = _masked(body)
    start = mask.find("{")
    end = mask.find("}", start)
    if start < 0:
        return Skipped.of(place, "description", name or _text(body, "moodle"))
    if end < start:
        return Entry(place, {}, fault="a { has no }. Write one in the text as \\{.")
    markup = match[1] if (match := _FORMAT.match(body)) else "moodle"
    before, after = body[:start], body[end + 1 :]
    stem = _text(f"{before.rstrip()} _____ {after.lstrip()}" if after.strip() else before, markup)
    answers = _HTML_SIGN.sub("_", mask[start + 1 : end].partition("####")[0])
    fields = {"id": name or None, "stem": stem}
    if (truth := answers.partition("#")[0].strip()) in {"T", "TRUE", "F", "FALSE"}:
        return marked(place, fields | {"single": True}, true_or_false(truth[0] == "T"))
    if kind := _other_kind(answers.strip(), mask[end:]):
        return Skipped.of(place, kind, name or stem)
    # Teachers forget to escape the "=" of "pH = 7". It is text if another plainly marks the key.
    if re.search(r"(?m)^[ \t]*=|(?<!\S)=(?!\s)", answers):
        within = r"(?<=\S)( ?)=" if re.search(r"\n=", answers) else r"(?<=\S)( )=(?= )"
        answers = re.sub(within, r"\1_", answers)
    options = [
        (
            _text(body[start + 1 + option.start(3) : start + 1 + option.end(3)], markup),
            float(option[2].replace(",", ".")) > 0 if option[2] else option[1] == "=",
        )
        for option in _OPTION.finditer(answers)
    ]
    # Whether Moodle shows radio buttons follows from the key, so it is not read.
    return marked(place, fields, options)


def _other_kind(answers: str, rest: str) -> str | None:
    if "{" in rest or re.match(r"\d*:[A-Z_]+:", answers):
        return "cloze"
    if not answers or answers[0] == "#":
        return "numerical" if answers else "essay"
    return None if "~" in answers else "matching" if "->" in answers else "short answer"


def _text(written: str, markup: str) -> str:
    if own := _FORMAT.match(written):
        markup = own[1]
        written = written[own.end() :]
    return field_text(_unescape(written), markup)


def _unescape(text: str) -> str:
    return _ESCAPED.sub(lambda match: "\n" if match[1] == "n" else match[1], text)


def _restore(entry: Entry, comment: str) -> Entry:
    """A note that no longer fits its question, after an edit, is only a comment."""
    with suppress(ValueError, TypeError, AttributeError, LookupError, RecursionError):
        note = json.loads(comment.removeprefix(_NOTE))
        entry.fields |= {flag: note[flag] for flag in ("single", "picture") if flag in note}
        if "context_lines" in note:
            *context, stem = entry.fields["stem"].split("\n", note["context_lines"])
            entry.fields |= {"context": "\n".join(context), "stem": stem}
        labels = dict(zip(LABELS, note["labels"], strict=False))
        options = dict(zip(labels.values(), entry.fields["options"], strict=True))
        entry.fields["options"], entry.key = options, [labels[k] for k in entry.key]  # type: ignore[attr-defined]
    return entry


def write_gift(exam: Exam) -> Iterator[str]:
    for question in exam.questions:
        key = exam.keys.get(question.id, frozenset())
        wrong = len(question.options) - len(key)
        stem = "\n".join(filter(None, [question.context, question.stem]))
        if note := _note(question):
            yield f"{_NOTE}{json.dumps(note)}\n"
        yield f"::{_escape(question.id)}::[plain]{_escape(stem)} {{\n"
        for label, text in question.options.items():
            # Moodle takes a question with no "~" for a short answer, so only one gets "=".
            if len(key) == 1:
                mark = "=" if label in key else "~%0%"
            else:
                weight = 100 / len(key) if label in key else -100 / wrong if key else 0
                mark = f"~%{round(weight, 5):.7g}%"
            yield f"\t{mark}[plain]{_escape(text)}\n"
        yield "}\n\n"


def _note(question: Question) -> dict[str, Any]:
    note: dict[str, Any] = dict(question.flags)
    if question.context:
        note["context_lines"] = question.context.count("\n") + 1
    if not LABELS.startswith(labels := "".join(question.options)):
        note["labels"] = labels
    return note


def _escape(text: str) -> str:
    return re.sub(r"[\\~=#{}:]", r"\\\g<0>", text).replace("\n", r"\n")
