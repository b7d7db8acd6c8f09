"""A language model that runs in this process."""

from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path
from threading import Lock

import numpy as np
from numpy.typing import NDArray

from potard.config import Settings
from potard.prompts import Prompt
from potard.records import ModelCall
from potard.tools.hub import ModelFiles
from potard.tools.int8.runtime import Session
from potard.tools.language.chat_format import ChatFormat, Tokens, shared_start
from potard.tools.language.decoding import Decoder, Logits, Pass
from potard.tools.language.layout import PACKABLE, Layout
from potard.tools.language.model import trimmed
from potard.tools.language.packed import PackedDecoder
from potard.tools.placement import choose_device, place, place_plainly

_TEMPERATURE = 0.8
_DRAWN_FROM = 40


class LocalModel:
    """Its weights are loaded by the first call, so a run that is all cached loads none."""

    def __init__(self, files: ModelFiles, settings: Settings, cache: Path) -> None:
        config = files.config
        self.format = ChatFormat(files.folder)
        self._packable = config.get("model_type") in PACKABLE
        if self._packable:
            self.placement = place(files, "decoder", settings, cache)
        else:
            reason = f"the fast one does not serve {config.get('model_type')} models"
            self.placement = place_plainly(files, choose_device(settings.device), reason)
        self.revision = self.placement.revision
        limit = config.get("max_position_embeddings") or config.get("n_positions")
        self._context = min(limit or settings.context_tokens, settings.context_tokens)
        self._lock = Lock()  # LangGraph's `batch` calls from several threads.

    def fits(self, prompt: Prompt, reply_tokens: int) -> bool:
        return len(self.format.encode(self.format.render(prompt))) + reply_tokens <= self._context

    def generate(
        self, prompts: Sequence[Prompt], max_tokens: int, *, one_line: bool = False
    ) -> list[ModelCall]:
        return self._write(prompts, max_tokens, one_line, lambda logits: logits.argmax(1))

    def sample(self, prompts: Sequence[Prompt], max_tokens: int, seed: int) -> list[str]:
        """A reply drawn at random for each prompt. A repeated prompt is computed once."""
        random = np.random.default_rng(seed)

        def draw(logits: Logits) -> NDArray[np.intp]:
            tokens = np.argpartition(logits, -_DRAWN_FROM)[:, -_DRAWN_FROM:]
            scores = np.take_along_axis(logits, tokens, 1) / _TEMPERATURE
            drawn: NDArray[np.intp] = tokens[
                range(len(tokens)), (scores + random.gumbel(size=scores.shape)).argmax(1)
            ]
            return drawn

        return [call.reply for call in self._write(prompts, max_tokens, False, draw)]

    def _write(
        self,
        prompts: Sequence[Prompt],
        max_tokens: int,
        one_line: bool,
        choose: Callable[[Logits], NDArray[np.intp]],
    ) -> list[ModelCall]:
        texts, encoded = self._encode(prompts)
        replies: list[list[int]] = [[] for _ in prompts]
        unfinished = list(range(len(prompts)))
        with self._lock:
            work = self._start(prompts)
            while unfinished:
                logits = work.logits([(*encoded[n], *replies[n]) for n in unfinished])
                for n, token in zip(list(unfinished), choose(logits).tolist(), strict=True):
                    ended = token in self.format.ends
                    if not ended:
                        replies[n].append(token)
                    broke = one_line and "\n" in self.format.decode(replies[n]).lstrip()
                    if ended or broke or len(replies[n]) == max_tokens:
                        unfinished.remove(n)
        return [
            call.model_copy(
                update={
                    "reply": trimmed(self.format.decode(reply), one_line=one_line),
                    "reply_tokens": len(reply),
                }
            )
            for call, reply in zip(_calls(texts, encoded, work), replies, strict=True)
        ]

    def score(self, prompts: Sequence[Prompt], labels: Sequence[str]) -> list[ModelCall]:
        texts, encoded = self._encode(prompts)
        spellings = [
            {label: self.format.spellings(text, label) for label in labels} for text in texts
        ]
        # A label of several tokens is read once before each of them.
        places = dict.fromkeys(
            prompt + spelling[:n]
            for prompt, by_label in zip(encoded, spellings, strict=True)
            for variants in by_label.values()
            for spelling in variants
            for n in range(len(spelling))
        )
        with self._lock:
            work = self._start(prompts)
            logits = work.logits(list(places))
        odds = np.exp(logits - logits.max(1, keepdims=True), dtype=np.float64)
        following = dict(zip(places, odds / odds.sum(1, keepdims=True), strict=True))

        def chance(prompt: Tokens, spelling: Tokens) -> float:
            return float(
                np.prod([following[prompt + spelling[:n]][t] for n, t in enumerate(spelling)])
            )

        return [
            call.model_copy(
                update={"labels": {k: sum(chance(prompt, s) for s in by_label[k]) for k in labels}}
            )
            for call, prompt, by_label in zip(
                _calls(texts, encoded, work), encoded, spellings, strict=True
            )
        ]

    def _encode(self, prompts: Sequence[Prompt]) -> tuple[list[str], list[Tokens]]:
        texts = [self.format.render(prompt) for prompt in prompts]
        return texts, [self.format.encode(text) for text in texts]

    def _start(self, prompts: Sequence[Prompt]) -> Pass:
        return self.decoder.start(shared_start([self.format.examples(p) for p in prompts]))

    @cached_property
    def decoder(self) -> Decoder:
        folder = self.placement.files.folder
        if self.placement.int8:
            return PackedDecoder(
                Session(self.placement.int8, self.placement.threads), Layout.read(folder)
            )
        from potard.tools.language.plain import PlainDecoder
        from potard.tools.language.step import DecoderStep, load_on_device

        model = load_on_device(self.placement.files, self.placement.device)
        if self._packable:
            return PackedDecoder(DecoderStep(model).run, Layout.read(folder))
        return PlainDecoder(model)


def _calls(texts: list[str], encoded: list[Tokens], work: Pass) -> list[ModelCall]:
    """The batch's shared work is split evenly between its calls."""
    share, remainder = divmod(work.computed, len(texts))
    return [
        ModelCall(prompt=text, prompt_tokens=len(tokens), computed_tokens=share + (n < remainder))
        for n, (text, tokens) in enumerate(zip(texts, encoded, strict=True))
    ]
