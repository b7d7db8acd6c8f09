"""Running a library's trainer: seeded, watched, stopped early, and resumed from its checkpoints."""

import io
import math
import re
import shutil
import time
from collections.abc import Callable
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any

import datasets
import torch
from torch import Tensor, nn
from transformers import (
    EarlyStoppingCallback,
    PrinterCallback,
    Trainer,
    TrainerCallback,
    TrainingArguments,
    set_seed,
)

from potard.stores.trained import Stage
from potard.tools.placement import choose_device
from potard.training.finetune.job import Job

Rows = list[dict[str, Any]]
IGNORED = -100
"""The label of a token that the loss leaves out."""

_CHECKS_AN_EPOCH = 2
_LEAST_STEPS_BETWEEN_CHECKS = 10

datasets.disable_progress_bars()


def run_stage(
    job: Job,
    name: str,
    build: Callable[[], dict[str, Any]],
    training: Rows,
    validation: Rows,
    *,
    into: Path,
    trainer: Any = Trainer,
    arguments: Any = TrainingArguments,
    **options: Any,
) -> None:
    """Train, unless it is done, and save the best model `into` a folder.

    `build` gives the model and the trainer's other parts. `options` add to the `arguments`.
    """

    def run() -> Stage:
        started = time.perf_counter()
        checkpoints = job.folder / f"{name}-checkpoints"
        set_seed(job.recipe.seed)
        running = trainer(
            **build(),
            args=arguments(checkpoints, **_arguments(job, len(training)) | options),
            train_dataset=datasets.Dataset.from_list(training),
            eval_dataset=datasets.Dataset.from_list(validation),
            callbacks=[EarlyStoppingCallback(job.recipe.patience), _Watcher(job, name)],
        )
        running.remove_callback(PrinterCallback)
        running.train(resume_from_checkpoint=_last_whole(checkpoints))
        running.save_model(into)
        for extra in [*into.glob("*.bin"), into / "README.md"]:  # A pickle, and a card for the hub.
            extra.unlink(missing_ok=True)
        history = [entry for entry in running.state.log_history if "eval_loss" in entry]
        return Stage(
            examples=len(training),
            seconds=round(time.perf_counter() - started, 1),
            losses=[*{entry["step"]: round(entry["eval_loss"], 4) for entry in history}.items()],
        )

    with redirect_stdout(io.StringIO()):  # Results alone go to stdout.
        job.stages[name] = job.once(name, Stage, run)
    shutil.rmtree(job.folder / f"{name}-checkpoints", ignore_errors=True)


def cross_entropy(
    output: Any,
    labels: Tensor,
    num_items_in_batch: Tensor | None = None,
    weights: Tensor | None = None,
) -> Tensor:
    """The mean over a batch's labels, or over all the batches of an accumulated step."""
    logits = output.logits.float().flatten(0, -2)
    weights = None if weights is None else weights.to(logits.device)
    total = nn.functional.cross_entropy(logits, labels.flatten(), weights, reduction="sum")
    return total / (num_items_in_batch or (labels != IGNORED).sum().clamp(1))


def freeze(model: nn.Module, blocks: int) -> None:
    """Leave the lowest blocks as they are. The embeddings are the first."""
    for name, parameter in model.named_parameters():
        if layer := re.search(r"\b(?:layers?|block)\.(\d+)\.", name):
            parameter.requires_grad_(int(layer[1]) + 1 >= blocks)
        elif re.search(r"embed|\bshared\.|encoder\.LayerNorm", name):
            parameter.requires_grad_(not blocks)


def _arguments(job: Job, examples: int) -> dict[str, Any]:
    recipe = job.recipe
    device = choose_device(job.tools.settings.device)
    epoch = math.ceil(examples / recipe.batch / recipe.accumulation)
    steps = math.ceil(epoch * recipe.epochs)
    # The checks divide the steps evenly, so that the last step has one too.
    checks = max(
        round(min(recipe.epochs * _CHECKS_AN_EPOCH, steps / _LEAST_STEPS_BETWEEN_CHECKS)), 1
    )
    between = math.ceil(steps / checks)
    return {
        "seed": recipe.seed,
        "max_steps": between * checks,
        "learning_rate": recipe.learning_rate,
        "lr_scheduler_type": recipe.schedule,
        "warmup_steps": int(recipe.warmup * steps),
        "weight_decay": 0.01,
        "per_device_train_batch_size": recipe.batch,
        "per_device_eval_batch_size": recipe.batch,
        "gradient_accumulation_steps": recipe.accumulation,
        "eval_on_start": True,
        "eval_strategy": "steps",
        "eval_steps": between,
        "save_steps": between,
        "save_total_limit": 2,
        "load_best_model_at_end": True,
        "restore_callback_states_from_checkpoint": True,
        "use_cpu": device == "cpu",
        "bf16": has_bfloat16(job),
        "dataloader_pin_memory": device == "cuda",
        "disable_tqdm": True,
        "report_to": "none",
    }


def has_bfloat16(job: Job) -> bool:
    """It is nearly three times as fast where the hardware has it, and crawls elsewhere."""
    if (device := choose_device(job.tools.settings.device)) == "cuda":
        return bool(torch.cuda.is_bf16_supported())
    return device == "cpu" and bool(torch.cpu.get_capabilities().get("avx512_bf16"))


def _last_whole(folder: Path) -> str | None:
    """A checkpoint's state is written last."""
    whole = [
        state.parent
        for state in folder.glob("checkpoint-*/trainer_state.json")
        if state.stat().st_size
    ]
    last = max(whole, key=lambda path: int(path.name.rpartition("-")[2]), default=None)
    return str(last) if last else None


class _Watcher(TrainerCallback):
    def __init__(self, job: Job, stage: str) -> None:
        self._progress = job.progress
        self._task = f"Training {stage}"

    def on_step_end(self, _args: Any, state: Any, _control: Any, **_: Any) -> None:  # type: ignore[override]
        self._progress(self._task, state.global_step, state.max_steps)
