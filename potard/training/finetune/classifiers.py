"""Training an encoder to label readings."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import torch
from transformers import AutoConfig, DataCollatorForTokenClassification

from potard.errors import PotardError
from potard.progress import tracked_batches
from potard.tools.classifier.classifier import Chances, Classifier, likeliest
from potard.tools.classifier.plain import architecture, has_segments
from potard.tools.classifier.reading import Reading, encode
from potard.tools.weights import bare_tokenizer, load_tokenizer, load_weights
from potard.training.finetune.job import Job
from potard.training.finetune.trainer import IGNORED, Rows, cross_entropy, freeze, run_stage

_CHUNK = 128


@dataclass(frozen=True)
class Example:
    reading: Reading
    labels: Sequence[str]
    """One for each of its marks, or one for the whole."""


def train_classifier(
    job: Job,
    labels: Sequence[str],
    training: Sequence[Example],
    validation: Sequence[Example],
    *,
    balance: float = 0,
    merit: Callable[[Any, Any], float] | None = None,
    name: str | None = None,
) -> Path:
    """A class weighs its rarity to the power `balance`.

    The best checkpoint is the one of least loss, or else of most `merit`, which is given the
    numbers of the predicted and of the expected labels. With a `name`, it is not the job's output.
    """
    if not training or not validation:
        raise PotardError("There are too few usable examples to keep some for validation.")
    base = job.base.folder
    by_token = training[0].reading.marks is not None
    counts = Counter(label for example in training for label in example.labels)
    weights = torch.tensor(
        [(counts.total() / len(labels) / (counts[k] or 1)) ** balance for k in labels]
    )

    def measure(output: Any) -> dict[str, float]:
        kept = output.label_ids != IGNORED
        return (
            {"merit": merit(output.predictions.argmax(-1)[kept], output.label_ids[kept])}
            if merit
            else {}
        )

    def build() -> dict[str, Any]:
        model = load_weights(
            architecture(by_token=by_token),
            base,
            id2label=dict(enumerate(labels)),
            label2id={label: number for number, label in enumerate(labels)},
            ignore_mismatched_sizes=True,
        )
        freeze(model, job.recipe.freeze)
        tokenizer = load_tokenizer(base)
        return {
            "model": model,
            "processing_class": tokenizer,
            "data_collator": DataCollatorForTokenClassification(tokenizer) if by_token else None,
            "compute_loss_func": partial(cross_entropy, weights=weights),
            "compute_metrics": measure if merit else None,
        }

    into = job.folder / name if name else job.output
    rows = _rows(base, labels, [*training, *validation])
    run_stage(
        job,
        name or job.kind,
        build,
        rows[: len(training)],
        rows[len(training) :],
        into=into,
        metric_for_best_model="merit" if merit else "loss",
        train_sampling_strategy="group_by_length",
    )
    return into


def _rows(base: Path, labels: Sequence[str], examples: Sequence[Example]) -> Rows:
    encoded = encode(bare_tokenizer(base), [example.reading for example in examples])
    is_segmented = has_segments(AutoConfig.from_pretrained(base))
    rows = []
    for example, own in zip(examples, encoded, strict=True):
        numbers = [labels.index(label) for label in example.labels]
        row: dict[str, Any] = {"input_ids": own.tokens, "labels": numbers[0]}
        if example.reading.marks is not None:
            placed = dict(zip(own.places, numbers, strict=True))
            row["labels"] = [placed.get(n, IGNORED) for n in range(len(own.tokens))]
        rows.append(row | ({"token_type_ids": own.segments} if is_segmented else {}))
    return rows


def chances(job: Job, classifier: Classifier, readings: Sequence[Reading]) -> list[Chances]:
    """At every mark of every reading, in one list."""
    batches = tracked_batches(job.progress, "Labelling", readings, _CHUNK)
    return [at_mark for batch in batches for own in classifier.label(batch) for at_mark in own]


def outcomes(
    job: Job, classifier: Classifier, examples: Sequence[Example]
) -> tuple[list[int], list[int]]:
    """The numbers of the predicted labels, and of the expected ones."""
    number = classifier.labels.index
    found = chances(job, classifier, [example.reading for example in examples])
    expected = [number(label) for example in examples for label in example.labels]
    return [number(likeliest(own)) for own in found], expected
