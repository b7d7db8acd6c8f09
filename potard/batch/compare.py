"""The paired difference between two runs."""

from pydantic import BaseModel

from potard.batch.report import Marked, Marks, Source, by_type, read_marked, summarise
from potard.errors import PotardError
from potard.exams.identity import bare
from potard.exams.question import Exam, QuestionType
from potard.exams.scoring import METRICS


class Flip(BaseModel):
    id: str
    stem: str
    key: list[str]
    first: list[str]
    second: list[str]


class Comparison(Marks):
    """The second run's marks less the first's, on the questions that both have."""

    by_type: dict[QuestionType, Marks]
    gained: list[Flip]
    """Exactly right in the second run only."""
    lost: list[Flip]


def compare(first: Source, second: Source, key: Exam | Source | None = None) -> Comparison:
    """Compare two runs or DEFT files. Intervals come from a paired bootstrap."""
    before, after = (
        {m.question.id: m for m in read_marked(run, key)[0]} for run in (first, second)
    )
    shared = [marked for name, marked in before.items() if name in after]
    if not shared:
        raise PotardError("The two runs have no keyed question in common.")
    for marked in shared:
        other = after[marked.question.id]
        if _essence(marked) != _essence(other):
            raise PotardError(
                f'Question "{marked.question.id}" or its key differs between the runs.'
            )

    def difference(group: list[Marked]) -> Marks:
        return summarise(
            {
                name: [after[m.question.id].mark(name) - m.mark(name) for m in group]
                for name in METRICS
            }
        )

    flips = [
        Flip(
            id=marked.question.id,
            stem=marked.question.stem,
            key=sorted(marked.key),
            first=sorted(marked.choice),
            second=sorted(after[marked.question.id].choice),
        )
        for marked in shared
        if marked.mark("emr") != after[marked.question.id].mark("emr")
    ]
    return Comparison(
        **dict(difference(shared)),
        by_type={kind: difference(group) for kind, group in by_type(shared).items()},
        gained=[flip for flip in flips if flip.second == flip.key],
        lost=[flip for flip in flips if flip.first == flip.key],
    )


def _essence(marked: Marked) -> object:
    """The same for a question that was read from another format."""
    return {label: bare(text) for label, text in marked.question.options.items()}, marked.key
