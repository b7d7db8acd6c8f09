"""Open questions to a graph, with their answers: QALD's JSON, JSON Lines, or CK25's YAML."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from potard.documents.plain import read_text
from potard.documents.records import json_records, named
from potard.errors import PotardError, needs_extra

_FIELDS = {"question": (), "answers": ("answer",), "id": (), "sparql": ()}


@dataclass(frozen=True)
class OpenQuestion:
    id: str
    text: str
    key: tuple[str, ...]
    """IRIs, literals, or `true` or `false`."""
    sparql: str = ""


def read_open_questions(path: Path, key: Path | None = None) -> list[OpenQuestion]:
    """`key` is CK25's file of results. By default it is looked for beside the questions."""
    records = (
        _ck25(path, key)
        if path.suffix.lower() in (".yml", ".yaml")
        else json_records(read_text(path), str(path))
    )
    questions = []
    for number, (place, record) in enumerate(records, 1):
        fields = named(record, _FIELDS)
        try:
            text = _english(fields["question"])
            answers = _answers(fields["answers"])
        except (LookupError, TypeError, AttributeError):
            raise PotardError(f'{place}: expected a "question" and its "answers".') from None
        questions.append(
            OpenQuestion(
                str(fields.get("id", number)),
                text,
                tuple(dict.fromkeys(answers)),
                str(fields.get("sparql", "")),
            )
        )
    if not questions:
        raise PotardError(f"{path} holds no question.")
    return questions


def _english(question: Any) -> str:
    if isinstance(question, list):
        question = {version["language"]: version["string"] for version in question}
    return str(question.strip() if isinstance(question, str) else question["en"])


def _answers(written: Any) -> list[str]:
    if isinstance(written, list):
        return [answer for item in written for answer in _answers(item)]
    if isinstance(written, dict) and "boolean" in written:
        return _answers(written["boolean"])
    if isinstance(written, dict):
        return [
            str(term["value"]) for row in written["results"]["bindings"] for term in row.values()
        ]
    return [str(written).lower() if isinstance(written, bool) else str(written)]


def _ck25(path: Path, key: Path | None) -> Iterator[tuple[str, Any]]:
    with needs_extra("kg", "A YAML file"):
        import yaml

    if not (key := key or next(path.parent.glob("*true_result_set.json"), None)):
        raise PotardError(f"{path} has no answers. Name their file with --key.")
    try:
        content = yaml.safe_load(read_text(path))
        results = json.loads(read_text(key))
        for question in content["questions"]:
            found = results.get(f"{content['dataset']['prefix']}:{question['id']}-en")
            if found is not None:
                answers = bool(found["true"]) if list(found) == ["true"] else list(found)
                yield f"{path}, question {question['id']}", question | {"answers": answers}
    except (
        yaml.YAMLError,
        ValueError,
        LookupError,
        TypeError,
        AttributeError,
        RecursionError,
    ) as error:
        raise PotardError(f"{path} and {key} are not in CK25's form.") from error
