"""The one path that every training takes: read, split, train, save, score."""

import logging
import time
from collections.abc import Sequence
from dataclasses import replace
from importlib import import_module
from pathlib import Path
from typing import Any

from pydantic_core import to_json

from potard.agent.answerer import Answerer
from potard.config import KINDS, Kind, override
from potard.errors import PotardError, needs_extra
from potard.files import sole_writer
from potard.hashing import fingerprint
from potard.progress import Progress
from potard.stores.trained import TrainedModel
from potard.tools.int8.runtime import forget
from potard.training.finetune.job import Item, Job, Task, split

log = logging.getLogger(__name__)

_MODULES: dict[Kind, str] = {
    "multilabel": "judges",
    "nli": "judges",
    "types": "judges",
    "seq2seq": "writers",
    "lora": "writers",
    "embedder": "embedder",
    "ddi": "interactions",
    "tagger": "interactions",
    "augment": "augment",
    "verifier": "verifier",
    "dpo": "dpo",
}


def train(
    answerer: Answerer,
    what: str,
    data: Sequence[Path],
    changes: dict[str, Any],
    *,
    variant: str | None,
    limit: int | None,
    tests: Sequence[Path],
    progress: Progress,
) -> TrainedModel:
    """The same call again resumes, or only scores a model that is already trained."""
    job, task = _plan(answerer, what, changes, variant, progress)
    items = [item for path in data for item in task.read(job, path)[:limit]]
    training, validation = split(items, job.recipe.validation)
    tested = {str(path): task.read(job, path) for path in tests}
    store = job.tools.trained
    revision = _revision(job, task, items)
    with sole_writer(store.folder):
        if not (record := store.kept(job.kind, revision)):
            job = replace(job, folder=store.unfinished(job.kind, revision))
            record = _fit(job, task, training, validation, [path.name for path in data])
            store.add(record, job.folder, job.output)
        for gone in store.use(record):
            forget(gone, job.tools.home.cache / "models")
        unscored = {} if record.scores else {"validation": validation}
        for name, own in (unscored | tested).items():
            unseen = [item for item in own if item.group not in record.seen]
            if seen := len(own) - len(unseen):
                log.warning("%s: left out, as they were trained on: %d.", name, seen)
            if unseen:
                record.scores[name] = task.evaluate(job, unseen)
                store.use(record)
    return record


def _fit(
    job: Job, task: Task[Item], training: list[Item], validation: list[Item], data: list[str]
) -> TrainedModel:
    started = time.perf_counter()
    base = job.tools.trained_as(job.recipe.base)
    task.train(job, training, validation)
    return TrainedModel(
        kind=job.kind,
        revision=job.folder.name,
        recipe=job.recipe,
        base_revision=job.base.revision if job.recipe.base else "",
        variant=job.variant,
        evidence=job.tools.has_library or job.tools.has_facts,
        data=data,
        seen={item.group for item in training} | (base.seen if base else set()),
        stages=job.stages,
        counts={"training": len(training), "validation": len(validation)} | job.counts,
        seconds=round(time.perf_counter() - started, 1),
    )


def _plan(
    answerer: Answerer, what: str, changes: dict[str, Any], variant: str | None, progress: Progress
) -> tuple[Job, Task[Any]]:
    if what not in KINDS:
        raise PotardError(f'There is no "{what}" to train. Choose from: {", ".join(KINDS)}.')
    with needs_extra("train", "Training"):
        for library in ("accelerate", "datasets", "peft"):
            import_module(library)
        task = getattr(import_module(f"{__package__}.{_MODULES[what]}"), what.upper())
    if variant and variant not in task.variants:
        choices = f"Choose from: {', '.join(task.variants)}." if task.variants else "It has none."
        raise PotardError(f'{what} has no variant "{variant}". {choices}')
    recipe = override(answerer.tools.settings, {"training": {what: changes}}).training[what]
    if recipe.base == what:
        raise PotardError(f'"{what}" would replace its own base. Copy its folder, and name that.')
    if (folder := Path(recipe.base).expanduser()).is_dir() and recipe.base not in ("", *KINDS):
        recipe = recipe.model_copy(update={"base": str(folder.resolve())})
    return Job(what, answerer, recipe, variant or next(iter(task.variants), None), progress), task


def _revision(job: Job, task: Task[Any], items: Sequence[object]) -> str:
    base = job.recipe.base and job.base.revision
    shaping = [job.kind, job.recipe, job.variant, base, items, task.depends_on(job)]
    return fingerprint(to_json(shaping), 16)
