"""Tuning for factuality: supervised tuning, scored samples, preference pairs, then DPO."""

import json
import shutil
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import permutations
from typing import Any

from more_itertools import flatten
from peft import PeftModel
from trl import DPOConfig, DPOTrainer  # type: ignore[attr-defined]

from potard.errors import PotardError
from potard.files import write_atomically
from potard.progress import tracked
from potard.tools.language.chat_format import ChatFormat
from potard.tools.language.local import LocalModel
from potard.tools.sentences import whole_sentences
from potard.tools.verification.verifier import LANGUAGE_MODEL, verifier_name
from potard.training.finetune.adapters import (
    base_model,
    name_base,
    padding_tokenizer,
    train_adapter,
)
from potard.training.finetune.estimators import (
    ANSWER_TOKENS,
    ESTIMATORS,
    Bench,
    Scored,
    Topic,
    read_topics,
)
from potard.training.finetune.factuality import SUPERVISED, score_stages, supervised_model
from potard.training.finetune.job import Job, Task
from potard.training.finetune.trainer import Rows, run_stage

_LEAST_PREFERRED = 0.5
_TAUGHT_CHARACTERS = 4 * ANSWER_TOKENS


def preference_pairs(scored: Sequence[Scored]) -> Iterator[tuple[str, str]]:
    """The preferred answer and the rejected one. Ties give none, nor does a poor winner."""
    known = [(own.answer, own.score) for own in scored if own.score is not None]
    for (first, high), (second, low) in permutations(known, 2):
        if high > max(low, _LEAST_PREFERRED):
            yield first, second


def _train(job: Job, training: list[Topic], validation: list[Topic]) -> None:
    supervised = job.output / SUPERVISED
    taught, checks = (
        [
            ((topic.prompt,), whole_sentences(topic.reference[:_TAUGHT_CHARACTERS]))
            for topic in topics
        ]
        for topics in (training, validation)
    )
    train_adapter(job, SUPERVISED, taught, checks, supervised)
    policy = supervised_model(job.tools, supervised, job.folder.name)
    training_pairs, validation_pairs = pairs = _pairs(job, policy, training, validation)
    if not training_pairs or not validation_pairs:
        raise PotardError(
            f"The answers gave {len(training_pairs)} pairs to train on and {len(validation_pairs)} "
            "to validate on. Give more prompts, or raise training.dpo.samples."
        )
    lines = (json.dumps(pair, ensure_ascii=False) + "\n" for own in pairs for pair in own)
    write_atomically(job.output / "pairs.jsonl", "".join(lines))

    def build() -> dict[str, Any]:
        # trl keeps a frozen copy of this adapter as DPO's reference.
        model = PeftModel.from_pretrained(base_model(job), supervised, is_trainable=True)
        return {"model": model, "processing_class": padding_tokenizer(job)}

    run_stage(
        job,
        job.kind,
        build,
        _tokens(policy.format, training_pairs),
        _tokens(policy.format, validation_pairs),
        into=job.output,
        trainer=_TokenizedDPOTrainer,
        arguments=DPOConfig,
        prediction_loss_only=True,
    )
    shutil.rmtree(job.output / "ref", ignore_errors=True)
    name_base(job, job.output)


def _scored_answers(job: Job, policy: LocalModel, topics: Sequence[Topic]) -> list[list[Scored]]:
    estimate = ESTIMATORS[str(job.variant)]
    scored = []
    for done, topic in enumerate(tracked(job.progress, "Sampling and scoring", topics)):
        bench = Bench(policy, job.tools, job.recipe.samples, job.recipe.seed + done)
        scored.append(job.once(f"answers/{done}", list[Scored], partial(estimate, bench, topic)))
    return scored


def _pairs(
    job: Job, policy: LocalModel, training: list[Topic], validation: list[Topic]
) -> tuple[Rows, Rows]:
    topics = training + validation
    scored = _scored_answers(job, policy, topics)
    rows = [
        [{"prompt": topic.prompt, "chosen": a, "rejected": b} for a, b in preference_pairs(own)]
        for topic, own in zip(topics, scored, strict=True)
    ]
    job.counts.update(answers=sum(map(len, scored)), pairs=sum(map(len, rows)))
    return [*flatten(rows[: len(training)])], [*flatten(rows[len(training) :])]


def _tokens(chat: ChatFormat, pairs: Rows) -> Rows:
    return [
        {"prompt_ids": list(chat.encode(chat.render((pair["prompt"],))))}
        | {
            f"{side}_ids": list(chat.reply((pair["prompt"],), pair[side]))
            for side in ("chosen", "rejected")
        }
        for pair in pairs
    ]


class _TokenizedDPOTrainer(DPOTrainer):
    """Trains on the very tokens that Potard sends, where trl would make its own."""

    def _prepare_dataset(self, dataset: Any, *_: Any, **__: Any) -> Any:
        return dataset


def _setup(job: Job) -> object:
    tools = job.tools
    if job.variant != "references":
        return [tools.model.model.revision, tools.prompts.revision_of("factuality")]
    name = verifier_name(tools)
    return tools.model.model.revision if name == LANGUAGE_MODEL else tools.locate(name).revision


DPO = Task(
    lambda _, path: read_topics(path),
    _train,
    score_stages,
    variants=tuple(ESTIMATORS),
    depends_on=_setup,
)
