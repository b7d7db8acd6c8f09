"""Tuning a sentence embedder on scored pairs, and on silver pairs that a cross-encoder scores."""

import random
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
from scipy.stats import spearmanr
from sentence_transformers import (
    CrossEncoder,
    CrossEncoderTrainer,
    CrossEncoderTrainingArguments,
    SentenceTransformerTrainer,
    SentenceTransformerTrainingArguments,
)
from sentence_transformers.sentence_transformer.losses import CosineSimilarityLoss

from potard.documents.records import read_records
from potard.errors import PotardError
from potard.exams.formats import read_exam
from potard.exams.scoring import Figure
from potard.tools.embedding.embedder import Embedder
from potard.tools.embedding.plain import SentenceModel
from potard.tools.placement import choose_device, place
from potard.training.finetune.job import Figures, Job, Task
from potard.training.finetune.questions import KeyedItem, prepared
from potard.training.finetune.trainer import Rows, freeze, run_stage

_FIELDS = {
    "sentence1": ("text1", "first", "phrase1"),
    "sentence2": ("text2", "second", "phrase2"),
    "score": ("similarity", "similarityscore", "label", "note"),
}
_TOP_SCORE = 5
_NEIGHBOURS = 3
# A new head learns at a higher rate than an embedder that is only adjusted.
_CROSS_ENCODER_RATE = 5


@dataclass(frozen=True)
class Pair:
    first: str
    second: str
    score: float | None = None
    """From 0 to 1. A pair without one is to be scored by the cross-encoder."""

    @property
    def group(self) -> str:
        return "\n".join(sorted([self.first, self.second]))


def _read(job: Job, path: Path) -> list[Pair]:
    """A table of scored pairs, or else an exam."""
    try:
        records = read_records(path, _FIELDS, may_lack_header=True)
    except PotardError as no_pairs:
        with suppress(PotardError):
            exam = read_exam(path)
            return list(
                _with_evidence(job, [KeyedItem(question=q, key=[]) for q in exam.questions])
            )
        raise PotardError(f"{no_pairs} Nor is it an exam.") from None
    scores = [_score(place, record["score"]) for place, record in records]
    top = _TOP_SCORE if max(scores) > 1 else 1
    return [
        Pair(str(record["sentence1"]), str(record["sentence2"]), score / top)
        for (_, record), score in zip(records, scores, strict=True)
    ]


def _score(place: str, written: object) -> float:
    with suppress(ValueError):
        if 0 <= (score := float(str(written).replace(",", "."))) <= _TOP_SCORE:
            return score
    raise PotardError(f'{place}: the score is "{str(written)[:40]}", not from 0 to {_TOP_SCORE}.')


def _with_evidence(job: Job, items: list[KeyedItem]) -> Iterator[Pair]:
    """Each option's query with what the library gives for it. Keys play no part."""
    for _, state in prepared(job, items, job.tools):
        for found in state.retrievals.values():
            sentences = [*found.kept, *(dropped.evidence for dropped in found.dropped)]
            yield from (Pair(found.query, evidence.text) for evidence in sentences[:_NEIGHBOURS])


def _train(job: Job, training: list[Pair], validation: list[Pair]) -> None:
    gold, checks = (_rows(pairs) for pairs in (training, validation))
    if not gold or not checks:
        raise PotardError("Give scored pairs too, which teach the cross-encoder to score the rest.")
    own = [pair for pair in training if pair.score is None]
    silver = job.once("silver", list[Pair], lambda: _silver(job, training, own, gold, checks))
    job.counts.update({"silver pairs": len(silver), "silver pairs from exams": len(own)})

    def build() -> dict[str, Any]:
        model = SentenceModel(job.base.folder, choose_device(job.tools.settings.device)).model
        freeze(model, job.recipe.freeze)
        return {"model": model, "loss": CosineSimilarityLoss(model)}

    run_stage(
        job,
        job.kind,
        build,
        gold + _rows(silver),
        checks,
        into=job.output,
        trainer=SentenceTransformerTrainer,
        arguments=SentenceTransformerTrainingArguments,
    )


def _silver(
    job: Job, training: list[Pair], own: list[Pair], gold: Rows, checks: Rows
) -> list[Pair]:
    pairs = own + _neighbours(job, training)
    if not pairs:
        return []

    def load(folder: Path) -> Any:
        weights = {"use_safetensors": True, "ignore_mismatched_sizes": True}
        device = choose_device(job.tools.settings.device)
        return CrossEncoder(
            str(folder), num_labels=1, device=device, local_files_only=True, model_kwargs=weights
        )

    def build() -> dict[str, Any]:
        model = load(job.base.folder)
        freeze(model, job.recipe.freeze)
        return {"model": model}

    folder = job.folder / "cross-encoder"
    run_stage(
        job,
        folder.name,
        build,
        gold,
        checks,
        into=folder,
        trainer=CrossEncoderTrainer,
        arguments=CrossEncoderTrainingArguments,
        learning_rate=job.recipe.learning_rate * _CROSS_ENCODER_RATE,
    )
    job.progress("Scoring silver pairs", 0, 0)
    scores = load(folder).predict([(p.first, p.second) for p in pairs], show_progress_bar=False)
    return [replace(pair, score=float(score)) for pair, score in zip(pairs, scores, strict=True)]


def _neighbours(job: Job, training: list[Pair]) -> list[Pair]:
    """New pairs of sentences that are near each other: random ones would all score zero."""
    sentences = sorted({text for pair in training for text in (pair.first, pair.second)})
    wanted = min(job.recipe.samples, len(sentences) * _NEIGHBOURS)
    if not wanted:
        return []
    job.progress("Pairing sentences", 0, 0)
    vectors = _embedder(job, job.recipe.base).embed(sentences)
    known = {p.group for p in training}
    pairs: dict[str, Pair] = {}
    for n in random.Random(job.recipe.seed).sample(range(len(sentences)), len(sentences)):
        nearest = [m for m in np.argsort(-vectors @ vectors[n])[: _NEIGHBOURS + 1] if m != n]
        found = (Pair(sentences[n], sentences[m]) for m in nearest)
        pairs |= {pair.group: pair for pair in found if pair.group not in known}
        if len(pairs) >= wanted:
            break
    return list(pairs.values())[:wanted]


def _rows(pairs: Sequence[Pair]) -> Rows:
    return [
        {"first": p.first, "second": p.second, "score": p.score}
        for p in pairs
        if p.score is not None
    ]


def _embedder(job: Job, name: str) -> Embedder:
    tools = job.tools
    return Embedder(place(tools.locate(name), "encoder", tools.settings, tools.home.cache))


def _evaluate(job: Job, pairs: Sequence[Pair]) -> Figures:
    """Spearman's correlation of the cosines with the scores, before and after."""
    if not (rows := _rows(pairs)):
        return {}
    scores = [row["score"] for row in rows]

    def cosines(name: str) -> Any:
        embed = _embedder(job, name).embed
        return (embed([r["first"] for r in rows]) * embed([r["second"] for r in rows])).sum(1)

    def spearman(found: Any, expected: Any) -> float:
        is_varied = np.ptp(found) and np.ptp(expected)
        return 100 * float(spearmanr(found, expected).statistic) if is_varied else 0

    base = cosines(job.recipe.base)
    tuned = cosines(job.kind)
    return {
        "spearman": Figure.of(spearman, tuned, scores),
        "spearman of the base": Figure.of(spearman, base, scores),
        "gain": Figure.of(lambda a, b, y: spearman(a, y) - spearman(b, y), tuned, base, scores),
    }


EMBEDDER = Task(_read, _train, _evaluate)
