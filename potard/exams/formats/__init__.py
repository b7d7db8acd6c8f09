"""Reading exams, whose format is told from their content, and writing them."""

import logging
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from potard.errors import OnFault, PotardError, refuse
from potard.exams.formats import key_file, keys, sources
from potard.exams.formats.entry import Entry, Item
from potard.exams.question import Exam, Labels, Question, Skipped

log = logging.getLogger(__name__)

_SKIPPED_SHOWN = 30


def read_exam(
    path: str | Path,
    *,
    key: str | Path | None = None,
    count_from: int | None = None,
    on_fault: OnFault = refuse,
) -> Exam:
    """Read an exam file in any supported format.

    `key` is a file of its keys, and `count_from` the number by which keys name a first option.
    `on_fault` is given each bad question or key, which is then left out; by default it raises.
    """
    path = Path(path)
    entries, skipped = _part(sources.file_items(path))
    if key:
        entries = key_file.with_keys(entries, Path(key))
    elif entries and all(keys.is_blank(entry.key) for entry in entries):
        entries = key_file.with_keys_beside(entries, path)
    exam = _assemble(entries, skipped, str(path), count_from, on_fault)
    if skipped and on_fault is refuse:
        log.warning(_left_out(skipped))
    if 0 < len(exam.keys) < len(exam.questions) and on_fault is refuse:
        log.info("%s: questions with no key: %d.", path.name, len(exam.questions) - len(exam.keys))
    return replace(exam, path=path.resolve())


def parse_exam(text: str, source: str = "The text") -> Exam:
    """Read an exam from text. Errors name `source`."""
    return _assemble(*_part(sources.text_items(text, source)), source, None, refuse)


def parse_question(text: str) -> Question:
    """Read one pasted question. A key pasted with it is left behind."""
    exam = parse_exam(text)
    if exam.skipped:
        log.warning(_left_out(list(exam.skipped)))
    first, *others = exam.questions
    if others:
        raise PotardError(
            f"The text holds {len(others) + 1} questions. Save it and use: potard run FILE"
        )
    return first


def _part(items: Iterable[Item]) -> tuple[list[Entry], list[Skipped]]:
    items = list(items)
    return [i for i in items if isinstance(i, Entry)], [i for i in items if isinstance(i, Skipped)]


def _assemble(
    entries: list[Entry],
    skipped: list[Skipped],
    source: str,
    count_from: int | None,
    on_fault: OnFault,
) -> Exam:
    if not entries:
        advice = _left_out(skipped) if skipped else "Write a stem, then its options as A. …, B. …"
        raise PotardError(f"{source} holds no question with options. {advice}")
    questions: dict[str, Question] = {}
    keyed: list[tuple[Entry, Question]] = []
    for number, entry in enumerate(entries, 1):
        try:
            question = entry.question(default_id=str(number))
        except PotardError as error:
            on_fault(error)
            continue
        while question.id in questions:  # FrenchMedMCQA's own files repeat ids.
            question = question.model_copy(update={"id": f"{question.id}#{number}"})
        questions[question.id] = question
        if not keys.is_blank(entry.key):
            keyed.append((entry, question))
    written = [(entry.key, question) for entry, question in keyed]
    form = keys.form_of(written, count_from, entries[0].count_from, source)
    labels: dict[str, Labels] = {}
    for entry, question in keyed:
        try:
            if key := keys.read_key(form, entry.key, question, f"{entry.place}: the key"):
                labels[question.id] = key
        except PotardError as error:
            on_fault(error)
    return Exam(Path(source).name, tuple(questions.values()), labels, skipped=tuple(skipped))


def _left_out(skipped: list[Skipped]) -> str:
    named = [f"  {item}" for item in skipped[:_SKIPPED_SHOWN]]
    rest = ["  … potard check lists them all."] if skipped[_SKIPPED_SHOWN:] else []
    return "\n".join([f"Not multiple-choice, and left out: {len(skipped)}.", *named, *rest])
