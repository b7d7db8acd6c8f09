"""The encoders that are trained on an exam: `multilabel`, `nli` and `types`."""

from collections.abc import Sequence
from pathlib import Path

from potard.agent.nodes import binary, detect_type, multilabel, nli
from potard.exams.question import QuestionType
from potard.exams.scoring import Figure
from potard.tools.classifier.classifier import likeliest
from potard.tools.question_type import detect
from potard.training.finetune.classifiers import Example, chances, train_classifier
from potard.training.finetune.job import Figures, Job, Task
from potard.training.finetune.questions import KeyedItem, graph_setup, marks, prepared, read_keyed

_TYPE_LABELS = [kind.value for kind in QuestionType]


def _train_multilabel(job: Job, *parts: list[KeyedItem]) -> None:
    def example(item: KeyedItem) -> Example:
        labels = [multilabel.LABELS[label in item.key] for label in item.question.options]
        return Example(multilabel.reading(item.question), labels)

    training, validation = ([*map(example, items)] for items in parts)
    train_classifier(job, multilabel.LABELS, training, validation)


def _train_nli(job: Job, training: list[KeyedItem], validation: list[KeyedItem]) -> None:
    readings = binary.readings if job.variant == "binary" else nli.readings

    def examples(items: list[KeyedItem]) -> list[Example]:
        made: list[Example] = []
        for item, state in prepared(job, items, job.tools):
            asked = readings(state, job.tools, has_evidence=bool(state.retrievals))
            made += (
                Example(asked[k], [nli.LABELS[true]]) for k, true in item.truths(state).items()
            )
        return made

    train_classifier(job, nli.LABELS, examples(training), examples(validation))


def type_example(item: KeyedItem) -> Example:
    """The key tells the number of answers, and the wording whether they are the false ones."""
    kind = QuestionType.of(single=len(item.key) == 1, negative=detect(item.question).type.negative)
    return Example(detect_type.reading(item.question), [kind.value])


def train_types(
    job: Job, training: list[KeyedItem], validation: list[KeyedItem], name: str | None = None
) -> Path:
    examples, checks = ([*map(type_example, items)] for items in (training, validation))
    return train_classifier(job, _TYPE_LABELS, examples, checks, balance=0.5, name=name)


def _score_types(job: Job, items: Sequence[KeyedItem]) -> Figures:
    examples = [*map(type_example, items)]
    found = chances(job, job.tools.classifier("types"), [example.reading for example in examples])
    hits = [
        (
            likeliest(own) == example.labels[0],
            (detect_type.chance_of_single(own) >= 0.5) == (len(item.key) == 1),
            detect(item.question, detect_type.chance_of_single(own)).type.single
            == (len(item.key) == 1),
        )
        for item, example, own in zip(items, examples, found, strict=True)
    ]
    names = ("type", "one or several", "one or several, after the rules")
    return {
        name: Figure.mean(column)
        for name, column in zip(names, zip(*hits, strict=True), strict=True)
    }


MULTILABEL = Task(read_keyed, _train_multilabel, marks)
NLI = Task(read_keyed, _train_nli, marks, variants=("nli", "binary"), depends_on=graph_setup)
TYPES = Task(read_keyed, train_types, _score_types)
