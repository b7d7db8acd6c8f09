"""Exams in JSON or JSON Lines: Potard's own form, and those of public data sets."""

import json
import re
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from potard.errors import PotardError
from potard.exams.formats.entry import Entry
from potard.exams.question import LABELS, Exam, Labels

_Record = dict[str, Any]
_Converted = tuple[_Record, object]

_OPENING = re.compile(r'\s*(?:\[\s*)?\{\s*["}]|\s*\[\s*\]\s*$')
_SPACE = re.compile(r"\s*")


def recognises(text: str) -> bool:
    return _OPENING.match(text) is not None


def entries(text: str, source: str) -> Iterator[Entry]:
    for place, record in _records(text, source):
        if not isinstance(record, dict):
            raise PotardError(f"{place}: expected an object with a stem and options.")
        fields = {name.strip().lower(): value for name, value in record.items()}
        convert = next((form for mark, form in _FORMS.items() if mark in fields), _potard)
        try:
            yield Entry(place, *convert(fields))
        except KeyError as error:
            raise PotardError(f"{place}: the field {error} is missing.") from error
        except (TypeError, ValueError) as error:
            raise PotardError(f"{place}: a field has the wrong form ({error}).") from error


def write_jsonl(exam: Exam, choices: Mapping[str, Labels] | None = None) -> Iterator[str]:
    for question in exam.questions:
        key = sorted(exam.keys.get(question.id, ())) or None
        declared = {} if question.single is None else {"single": question.single}
        record = question.model_dump(exclude={"single"}) | {"key": key} | declared
        if choices is not None:
            record["choice"] = sorted(choices[question.id])
        yield json.dumps(record, ensure_ascii=False) + "\n"


def _records(text: str, source: str) -> Iterator[tuple[str, object]]:
    """Each record of a JSON list, or of a sequence of JSON values however it is laid out."""
    decoder = json.JSONDecoder()
    position, line = 0, 1
    while (start := _SPACE.match(text, position).end()) < len(text):  # type: ignore[union-attr]
        line += text.count("\n", position, start)
        try:
            value, position = decoder.raw_decode(text, start)
        except json.JSONDecodeError as error:
            raise PotardError(f"{source}, line {error.lineno}: bad JSON ({error.msg}).") from error
        except (RecursionError, ValueError) as error:
            raise PotardError(f"{source}, line {line}: JSON too deep or too long.") from error
        if isinstance(value := _unnest(value), list):
            yield from ((f"{source}, question {n}", item) for n, item in enumerate(value, 1))
        else:
            yield f"{source}, line {line}", value
        line += text.count("\n", start, position)


def _potard(record: _Record) -> _Converted:
    fields = {name: record.get(name) for name in ("id", "context", "single")}
    options = record["options"]
    if isinstance(options, list) and len(options) <= len(LABELS):
        options = dict(zip(LABELS, options, strict=False))
    return fields | {"stem": record["stem"], "options": options}, record.get("key")


def _frenchmedmcqa(record: _Record) -> _Converted:
    # Its `type` and `nbr_correct_answers` are counted from the key, so they are not read.
    fields = {"id": record.get("id"), "stem": record["question"], "options": record["answers"]}
    return fields, record.get("correct_answers")


def _openbookqa(record: _Record) -> _Converted:
    question = record["question"]
    options = {choice["label"]: choice["text"] for choice in question["choices"]}
    fields = {"id": record.get("id"), "stem": question["stem"], "options": options, "single": True}
    return fields, record.get("answerkey")


def _mediqal(record: _Record) -> _Converted:
    # Its `task` is single or multiple as the key is, so it is not read.
    options = {k: text for k in LABELS if (text := record.get(f"answer_{k}")) is not None}
    fields = {"id": record.get("id"), "stem": record["question"], "options": options}
    return fields | {"context": record.get("clinical_case")}, record.get("correct_answers")


def _headqa(record: _Record) -> _Converted:
    labels = {str(answer["aid"]): k for answer, k in zip(record["answers"], LABELS, strict=False)}
    options = {labels[str(answer["aid"])]: answer["atext"] for answer in record["answers"]}
    name = f"{record['paper']}-{record['qid']}"
    fields = {"id": name, "stem": record["qtext"], "options": options, "single": True}
    return fields, labels.get(str(record.get("ra")), record.get("ra"))


def _unnest(value: Any) -> Any:
    """HEAD-QA holds its questions paper by paper."""
    try:
        return [
            item | {"paper": name} for name, exam in value["exams"].items() for item in exam["data"]
        ]
    except (KeyError, TypeError, AttributeError):
        return value


# A form is known by the first of these fields that a record has.
_FORMS: dict[str, Callable[[_Record], _Converted]] = {
    "stem": _potard,
    "options": _potard,
    "qtext": _headqa,
    "answer_a": _mediqal,
    "answers": _frenchmedmcqa,
    "question": _openbookqa,
}
