"""An exam, or a run's choices, in a format for another program."""

from collections.abc import Iterator, Mapping
from typing import Literal

from potard.display.answers import place
from potard.exams.formats import anki, deft, gift, structured, table
from potard.exams.question import Exam, Labels
from potard.records import Evidence
from potard.stores.runs import Run

Format = Literal["jsonl", "deft", "csv", "gift", "anki"]


def export_exam(
    exam: Exam,
    to: Format,
    evidence: Mapping[str, Mapping[str, Evidence]],
    choices: Mapping[str, Labels] | None = None,
) -> Iterator[str]:
    """`evidence` is by question, then by option. Only Anki's cards show it."""
    match to:
        case "jsonl":
            return structured.write_jsonl(exam, choices)
        case "deft":
            return deft.write_choices(exam, choices or exam.keys)
        case "csv":
            return table.write_csv(exam, choices)
        case "gift":
            return gift.write_gift(exam)
        case "anki":
            return anki.write_anki(exam, {name: _quotes(own) for name, own in evidence.items()})


def export_run(run: Run, to: Format, limit: int | None) -> Iterator[str]:
    """A question with no answer has an empty choice."""
    exam = run.exam().first(limit)
    answers = run.answers()
    made = {name: frozenset(answer.choice) for name, answer in answers.items()}
    choices = {question.id: made.get(question.id, frozenset()) for question in exam.questions}
    return export_exam(exam, to, {name: a.evidence for name, a in answers.items()}, choices)


def _quotes(evidence: Mapping[str, Evidence]) -> dict[str, str]:
    return {
        label: f"“{' '.join(found.text.split())}” ({place(found)})"
        for label, found in evidence.items()
    }
