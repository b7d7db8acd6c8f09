"""Other ways to get the log-odds of Yes against No for the same prompts and weights."""

import ctypes
import os
from collections.abc import Callable
from itertools import takewhile

import llama_cpp
import torch
from lm_eval.api.instance import Instance
from lm_eval.models.huggingface import HFLM
from transformers import AutoTokenizer

from benchmarks.gguf_copy import write_gguf
from benchmarks.material import BUILD
from potard.tools.hub import locate
from potard.tools.language.step import load_on_device

Peer = Callable[[list[str]], list[float]]


class Peers:
    def __init__(self, name: str) -> None:
        self._name = name
        self._model = load_on_device(locate(name), "cpu")
        self._tokenizer = AutoTokenizer.from_pretrained(locate(name).folder)
        self._yes, self._no = self._tokenizer.convert_tokens_to_ids(["Yes", "No"])

    @torch.inference_mode()
    def transformers(self, prompts: list[str]) -> list[float]:
        encoded = (self._tokenizer(prompt, return_tensors="pt") for prompt in prompts)
        rows = (self._model(**e, logits_to_keep=1, use_cache=False).logits[0, -1] for e in encoded)
        return [float(row[self._yes] - row[self._no]) for row in rows]

    def lm_eval(self, batch_size: int) -> Peer:
        """With its logits cache, which makes one pass serve both labels."""
        harness = HFLM(self._model, tokenizer=self._tokenizer, batch_size=batch_size)

        def peer(prompts: list[str]) -> list[float]:
            pairs = [(prompt, label) for prompt in prompts for label in ("Yes", "No")]
            requests = [Instance("loglikelihood", {}, pair, n) for n, pair in enumerate(pairs)]
            scores = [score for score, _ in harness.loglikelihood(requests, disable_tqdm=True)]
            return [yes - no for yes, no in zip(scores[::2], scores[1::2], strict=True)]

        return peer

    def llama_cpp(self, quantization: str, *, flash: bool) -> Peer:
        """With its prompt cache: each prompt reuses what it shares with the one before."""
        threads = os.cpu_count()
        llama = llama_cpp.Llama(
            self._gguf(quantization),
            n_ctx=1024,
            n_threads=threads,
            n_threads_batch=threads,
            flash_attn=flash,
            verbose=False,
        )

        def peer(prompts: list[str]) -> list[float]:
            odds = []
            for tokens in self._tokenizer(prompts)["input_ids"]:
                pairs = zip(llama.input_ids[: llama.n_tokens], tokens[:-1], strict=False)
                llama.n_tokens = len(list(takewhile(lambda pair: pair[0] == pair[1], pairs)))
                llama.eval(tokens[llama.n_tokens :])
                logits = llama_cpp.llama_get_logits_ith(llama.ctx, -1)
                odds.append(logits[self._yes] - logits[self._no])
            return odds

        return peer

    def _gguf(self, quantization: str) -> str:
        source = BUILD / "F16.gguf"
        target = BUILD / f"{quantization}.gguf"
        if not source.exists():
            write_gguf(self._name, source)
        if not target.exists():
            options = llama_cpp.llama_model_quantize_default_params()
            options.ftype = getattr(llama_cpp, f"LLAMA_FTYPE_MOSTLY_{quantization}")
            llama_cpp.llama_model_quantize(bytes(source), bytes(target), ctypes.byref(options))
        return str(target)
