"""The encoders that are trained on a corpus of drug interactions: `ddi` and `tagger`."""

import random
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from potard.exams.scoring import Figure
from potard.tools.interactions import (
    KINDS,
    NONE,
    TAGS,
    pair_readings,
    tagged,
    word_reading,
    word_spans,
)
from potard.training.finetune.classifiers import Example, outcomes, train_classifier
from potard.training.finetune.ddi_corpus import Sentence, read_corpus
from potard.training.finetune.job import Figures, Job, Task

# A list of drugs gives many long readings, all without an interaction.
_NEGATIVES_A_SENTENCE = 2
# On fewer interactions, a validation F1 is luck, and the loss chooses the checkpoint.
_LEAST_POSITIVES = 50


def read_sentences(_job: Job, path: Path) -> list[Sentence]:
    return read_corpus(path)


def pair_examples(sentence: Sentence) -> list[Example]:
    kinds = {(first, second): kind for first, second, kind in sentence.relations}
    count = len(sentence.mentions)
    return [
        Example(reading, [kinds.get((first, second), NONE) for second in range(first + 1, count)])
        for first, reading in enumerate(pair_readings(sentence.text, sentence.mentions))
    ]


def train_ddi(
    job: Job, training: list[Sentence], validation: list[Sentence], name: str | None = None
) -> Path:
    draw = random.Random(job.recipe.seed)
    sampled = []
    for examples in map(pair_examples, training):
        negatives = [example for example in examples if set(example.labels) == {NONE}]
        sampled += [example for example in examples if example not in negatives]
        sampled += draw.sample(negatives, min(len(negatives), _NEGATIVES_A_SENTENCE))
    checks = [example for sentence in validation for example in pair_examples(sentence)]
    is_telling = sum(len(sentence.relations) for sentence in validation) >= _LEAST_POSITIVES
    merit = partial(micro, "f1") if is_telling else None
    return train_classifier(job, KINDS, sampled, checks, merit=merit, name=name)


def micro(measure: str, predicted: Any, expected: Any) -> float:
    """Over the classes but the first, which is "none"."""
    right = np.count_nonzero((predicted == expected) & (expected != 0))
    given = np.count_nonzero(predicted)
    wanted = np.count_nonzero(expected)
    total = {"precision": given, "recall": wanted, "f1": (given + wanted) / 2}[measure]
    return float(100 * right / (total or 1))


def _micro_figures(predicted: Sequence[int], expected: Sequence[int]) -> Figures:
    measures = ("precision", "recall", "f1") if expected else ()
    return {name: Figure.of(partial(micro, name), predicted, expected) for name in measures}


def _score_ddi(job: Job, sentences: Sequence[Sentence]) -> Figures:
    examples = [example for sentence in sentences for example in pair_examples(sentence)]
    return _micro_figures(*outcomes(job, job.tools.classifier("ddi"), examples))


def _tag_example(sentence: Sentence) -> Example:
    def tag(word: int) -> str:
        starts = [start for start, end in sentence.mentions if start <= word < end]
        return TAGS[0] if not starts else TAGS[1] if word in starts else TAGS[2]

    return Example(
        word_reading(sentence.text), [tag(start) for start, _ in word_spans(sentence.text)]
    )


def _train_tagger(job: Job, *parts: list[Sentence]) -> None:
    training, validation = ([_tag_example(s) for s in part if s.text.strip()] for part in parts)
    train_classifier(job, TAGS, training, validation)


def _score_tagger(job: Job, sentences: Sequence[Sentence]) -> Figures:
    """A mention is right if both its ends are."""
    found = tagged(job.tools.classifier("tagger"), [sentence.text for sentence in sentences])
    spans = [
        (span in own, span in sentence.mentions)
        for sentence, own in zip(sentences, found, strict=True)
        for span in sorted({*own, *sentence.mentions})
    ]
    return _micro_figures([given for given, _ in spans], [wanted for _, wanted in spans])


DDI = Task(read_sentences, train_ddi, _score_ddi)
TAGGER = Task(read_sentences, _train_tagger, _score_tagger)
