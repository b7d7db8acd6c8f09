"""An encoder-decoder, such as Flan-T5, as a language model."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import torch
from transformers import AutoModelForSeq2SeqLM

from potard.config import Settings
from potard.prompts import Prompt
from potard.records import ModelCall
from potard.tools.hub import ModelFiles
from potard.tools.language.model import trimmed
from potard.tools.placement import Placement, choose_device
from potard.tools.weights import load_tokenizer, load_weights


class Seq2SeqModel:
    def __init__(self, files: ModelFiles, settings: Settings) -> None:
        self._placement = Placement(files, choose_device(settings.device))
        self._context = settings.context_tokens
        self.revision = self._placement.revision
        self.tokenizer = load_tokenizer(files.folder)

    @cached_property
    def _model(self) -> Any:
        model = load_weights(AutoModelForSeq2SeqLM, self._placement.files.folder)
        return model.to(self._placement.device)

    def encode(self, prompt: Prompt) -> list[int]:
        return list(self.tokenizer(_text(prompt)).input_ids)

    def fits(self, prompt: Prompt, _reply_tokens: int) -> bool:
        return len(self.encode(prompt)) <= self._context

    def generate(
        self, prompts: Sequence[Prompt], max_tokens: int, *, one_line: bool = False
    ) -> list[ModelCall]:
        calls = []
        for prompt in prompts:
            tokens = self._tensor(self.encode(prompt))
            (reply,) = self._model.generate(tokens, max_new_tokens=max_tokens, do_sample=False)
            text = self.tokenizer.decode(reply, skip_special_tokens=True)
            calls.append(
                _call(
                    prompt,
                    tokens,
                    reply=trimmed(text, one_line=one_line),
                    reply_tokens=len(reply) - 1,
                )
            )
        return calls

    @torch.inference_mode()
    def score(self, prompts: Sequence[Prompt], labels: Sequence[str]) -> list[ModelCall]:
        calls = []
        for prompt in prompts:
            tokens = self._tensor(self.encode(prompt))
            chances = {}
            encoded = self._model.get_encoder()(tokens)
            for label in labels:
                reply = self._tensor(self.tokenizer(label, add_special_tokens=False).input_ids)
                loss = self._model(encoder_outputs=encoded, labels=reply).loss
                chances[label] = float(torch.exp(-loss * reply.numel()))
            calls.append(_call(prompt, tokens, labels=chances))
        return calls

    def _tensor(self, tokens: list[int]) -> torch.Tensor:
        return torch.tensor([tokens], device=self._placement.device)


def _text(prompt: Prompt) -> str:
    return "\n\n".join(prompt)


def _call(prompt: Prompt, tokens: torch.Tensor, **outcome: Any) -> ModelCall:
    count = tokens.numel()
    return ModelCall(prompt=_text(prompt), prompt_tokens=count, computed_tokens=count, **outcome)
