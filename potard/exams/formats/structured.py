"""Exams in JSON or JSON Lines: Potard's own form, and those of public data sets."""

import json
from collections.abc import Iterator, Mapping
from typing import Any

from potard.documents.records import json_records, questions_within
from potard.exams.formats.columns import columns_of
from potard.exams.formats.entry import Entry, Item
from potard.exams.question import LABELS, Exam, Labels

_Record = dict[str, Any]


def entries(text: str, source: str) -> Iterator[Item]:
    for place, record in json_records(text, source, _unnest):
        try:
            fields = _flattened(record)
        except (KeyError, TypeError, AttributeError):
            fields = {}
        if "stem" in (columns := columns_of(tuple(fields))).roles:
            yield columns.item(place, list(fields.values()))
        else:
            yield Entry(place, {}, fault='expected an object with a "stem" and "options".')


def write_jsonl(exam: Exam, choices: Mapping[str, Labels] | None = None) -> Iterator[str]:
    for question in exam.questions:
        key = sorted(exam.keys.get(question.id, ())) or None
        record = question.model_dump(exclude={"single", "picture"}) | {"key": key} | question.flags
        if choices is not None:
            record["choice"] = sorted(choices[question.id])
        yield json.dumps(record, ensure_ascii=False) + "\n"


def _flattened(record: Any) -> _Record:
    """Two data sets nest their options. By the rules of each, one option is right."""
    if isinstance(question := record.get("question"), dict):  # OpenBookQA
        options = {str(choice["label"]): choice["text"] for choice in question["choices"]}
        return {**record, "stem": question["stem"], "options": options, "single": True}
    if "qtext" in record and "paper" in record:  # HEAD-QA
        answers = dict(zip(LABELS, record["answers"], strict=False))
        labels = {str(answer["aid"]): label for label, answer in answers.items()}
        return {
            **record,
            "id": f"{record['paper']}-{record['qid']}",
            "options": {label: answer["atext"] for label, answer in answers.items()},
            "ra": labels.get(str(record.get("ra")), record.get("ra")),
            "single": True,
        }
    return {**record}


def _unnest(value: Any) -> Any:
    """The list of questions, from within an object. HEAD-QA holds them paper by paper."""
    try:
        return [
            item | {"paper": name} for name, exam in value["exams"].items() for item in exam["data"]
        ]
    except (KeyError, TypeError, AttributeError):
        return questions_within(value)
