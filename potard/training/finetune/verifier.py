"""Tuning an entailment encoder on labelled pairs of a claim and its evidence."""

import random
from collections.abc import Sequence
from dataclasses import replace

from potard.batch.pair_scoring import Labelled, read_pairs, score_pairs
from potard.exams.scoring import Figure
from potard.records import Ruling
from potard.tools.verification.verifier import ruling_named
from potard.training.finetune.classifiers import Example, train_classifier
from potard.training.finetune.job import Figures, Job, Task

# A pair with another claim's evidence teaches that the ruling is the evidence's, not the claim's.
_UNRELATED_SHARE = 0.05


def _train(job: Job, training: list[Labelled], validation: list[Labelled]) -> None:
    draw = random.Random(job.recipe.seed)
    ruled = [pair for pair in training if pair.ruling != Ruling.UNVERIFIABLE]
    # Most pairs of a real set are unverifiable, and more of them than of the rest teach little.
    others = [pair for pair in training if pair.ruling == Ruling.UNVERIFIABLE]
    others = draw.sample(others, min(len(others), max(len(ruled), 1)))
    drawn = (draw.choices(training, k=2) for _ in range(int(_UNRELATED_SHARE * len(training))))
    others += (
        replace(a, evidence=b.evidence, ruling=Ruling.UNVERIFIABLE)
        for a, b in drawn
        if a.group != b.group
    )
    examples, checks = (
        [Example(pair.reading, [pair.ruling.value]) for pair in pairs]
        for pairs in (ruled + others, validation)
    )
    train_classifier(job, _labels(job), examples, checks, balance=0.5)


def _labels(job: Job) -> list[str]:
    """In the order of the base's own head, if it is already an entailment model."""
    own = [ruling_named(label) for label in job.base.labels]
    return [
        str(ruling)
        for ruling in (own if len(own) == len(Ruling) and set(own) == set(Ruling) else Ruling)
    ]


def _evaluate(job: Job, pairs: Sequence[Labelled]) -> Figures:
    report = score_pairs(job.tools.variant(verifier=job.kind), pairs, job.progress)
    return {
        name: Figure(getattr(report, name), *bounds) for name, bounds in report.intervals.items()
    }


VERIFIER = Task(lambda _, path: read_pairs(path), _train, _evaluate)
