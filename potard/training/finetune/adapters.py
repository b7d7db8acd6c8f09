"""Training a LoRA adapter to give replies."""

import json
from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import Any

import torch
from peft import LoraConfig, get_peft_model
from transformers import AutoModelForCausalLM, DataCollatorForSeq2Seq

from potard.errors import PotardError
from potard.prompts import Prompt
from potard.tools.language.chat_format import ChatFormat
from potard.tools.weights import load_tokenizer, load_weights
from potard.training.finetune.job import Job
from potard.training.finetune.trainer import IGNORED, Rows, cross_entropy, has_bfloat16, run_stage

Exchange = tuple[Prompt, str]


def base_model(job: Job) -> Any:
    if job.base.adapter:
        raise PotardError(f"{job.recipe.base} is an adapter. Name a whole model as the base.")
    dtype = torch.bfloat16 if has_bfloat16(job) else torch.float32
    return load_weights(AutoModelForCausalLM, job.base.folder, dtype)


def padding_tokenizer(job: Job) -> Any:
    tokenizer = load_tokenizer(job.base.folder)
    tokenizer.pad_token = tokenizer.pad_token or tokenizer.eos_token
    tokenizer.padding_side = "right"
    return tokenizer


def train_adapter(
    job: Job, name: str, training: Iterable[Exchange], validation: Iterable[Exchange], into: Path
) -> None:
    recipe = job.recipe
    chat = ChatFormat(job.base.folder)

    def build() -> dict[str, Any]:
        config = LoraConfig(
            task_type="CAUSAL_LM",
            r=recipe.rank,
            lora_alpha=2 * recipe.rank,
            lora_dropout=recipe.dropout,
            target_modules=recipe.modules or "all-linear",
        )
        return {
            "model": get_peft_model(base_model(job), config),
            "data_collator": partial(_batch, DataCollatorForSeq2Seq(padding_tokenizer(job))),
            "compute_loss_func": lambda out, labels, **n: cross_entropy(out, labels[:, 1:], **n),
        }

    rows = (reply_rows(chat, exchanges) for exchanges in (training, validation))
    options = {"train_sampling_strategy": "group_by_length", "prediction_loss_only": True}
    run_stage(job, name, build, next(rows), next(rows), into=into, **options)
    name_base(job, into)


def reply_rows(chat: ChatFormat, exchanges: Iterable[Exchange]) -> Rows:
    """The tokens that the model is sent in use, with the loss on its reply alone."""
    rows = []
    for prompt, text in exchanges:
        sent = chat.encode(chat.render(prompt))
        reply = chat.reply(prompt, text)
        rows.append({"input_ids": [*sent, *reply], "labels": [*[IGNORED] * len(sent), *reply]})
    return rows


def _batch(collate: Any, rows: Rows) -> dict[str, Any]:
    """Logits are computed only before a reply's tokens, since each costs a whole vocabulary."""
    batch = dict(collate(rows))
    following = batch["labels"][:, 1:]
    (columns,) = (following != IGNORED).any(0).nonzero(as_tuple=True)
    # The trainer counts a causal model's labels from the second column on.
    labels = torch.nn.functional.pad(following[:, columns], (1, 0), value=IGNORED)
    return batch | {"labels": labels, "logits_to_keep": columns}


def name_base(job: Job, adapter: Path) -> None:
    """peft records where the base was on this machine's disk, and not its name."""
    path = adapter / "adapter_config.json"
    config = json.loads(path.read_bytes()) | {"base_model_name_or_path": job.recipe.base}
    path.write_text(json.dumps(config, indent=2))
