"""The language models that are trained on an exam: `seq2seq` and `lora`."""

from collections.abc import Iterator
from typing import Any

from transformers import AutoModelForSeq2SeqLM, DataCollatorForSeq2Seq

from potard.agent.nodes import binary, direct, seq2seq, verdict
from potard.agent.nodes.lora import ADAPTABLE
from potard.errors import PotardError
from potard.text import letters
from potard.tools.language.seq2seq import Seq2SeqModel
from potard.tools.weights import load_weights
from potard.training.finetune.adapters import Exchange, train_adapter
from potard.training.finetune.job import Job, Task
from potard.training.finetune.questions import KeyedItem, graph_setup, marks, prepared, read_keyed
from potard.training.finetune.trainer import Rows, freeze, run_stage


def exchanges(job: Job, items: list[KeyedItem]) -> Iterator[Exchange]:
    """The prompts that the graph sends for these questions, with the right replies."""
    tools = job.tools.with_model(job.recipe.base)
    if job.kind == "seq2seq":
        tools = tools.variant(retrieval={"enabled": False})
    for item, state in prepared(job, items, tools):
        if job.variant in ("binary", "verdict"):
            asked = (binary if job.variant == "binary" else verdict).requests(state, tools)
            pairs = [
                (asked[k], asked[k].template.labels[not true])
                for k, true in item.truths(state).items()
            ]
        else:
            request = (seq2seq if job.kind == "seq2seq" else direct).request(state, tools)
            pairs = [(request, letters(item.key))]
        for request, reply in pairs:
            yield tools.model.fit(request, direct.REPLY_TOKENS)[0], reply


def _train_seq2seq(job: Job, training: list[KeyedItem], validation: list[KeyedItem]) -> None:
    if not job.base.config.get("is_encoder_decoder"):
        raise PotardError(
            f"{job.recipe.base} is no encoder-decoder. For it, try: potard train lora"
        )
    reader = Seq2SeqModel(job.base, job.tools.settings)

    def rows(items: list[KeyedItem]) -> Rows:
        return [
            {"input_ids": reader.encode(prompt), "labels": reader.encode((reply,))}
            for prompt, reply in exchanges(job, items)
        ]

    def build() -> dict[str, Any]:
        model = load_weights(AutoModelForSeq2SeqLM, job.base.folder)
        freeze(model, job.recipe.freeze)
        collator = DataCollatorForSeq2Seq(reader.tokenizer, model)
        return {"model": model, "data_collator": collator, "processing_class": reader.tokenizer}

    options = {"train_sampling_strategy": "group_by_length", "prediction_loss_only": True}
    run_stage(job, job.kind, build, rows(training), rows(validation), into=job.output, **options)


def _train_lora(job: Job, training: list[KeyedItem], validation: list[KeyedItem]) -> None:
    train_adapter(job, job.kind, exchanges(job, training), exchanges(job, validation), job.output)


SEQ2SEQ = Task(
    read_keyed,
    _train_seq2seq,
    marks,
    depends_on=lambda job: job.tools.prompts.revision_of("training"),
)
LORA = Task(read_keyed, _train_lora, marks, variants=tuple(ADAPTABLE), depends_on=graph_setup)
