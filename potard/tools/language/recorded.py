"""The model as strategies get it: each call is cached, fitted to the context and traced."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any

from potard.errors import QuestionError
from potard.prompts import Example, Prompt, Template
from potard.records import Evidence, ModelCall
from potard.stores.cache import Cache
from potard.tools.language.model import LanguageModel

_LABEL_TOKENS = 8
_calls: ContextVar[list[ModelCall] | None] = ContextVar("calls", default=None)


@contextmanager
def recording() -> Iterator[list[ModelCall]]:
    """Collect the model calls that are made within."""
    calls: list[ModelCall] = []
    token = _calls.set(calls)
    try:
        yield calls
    finally:
        _calls.reset(token)


def record(calls: Iterable[ModelCall]) -> None:
    if (trace := _calls.get()) is not None:
        trace.extend(calls)


@dataclass(frozen=True)
class Request:
    """A template, its values, and evidence, best first, of which it gets what fits."""

    template: Template
    values: dict[str, Any]
    evidence: Sequence[Evidence] = ()
    examples: Sequence[Example] = ()
    """Shown after the template's own, whose computation all questions share."""


def within(evidence: Iterable[Evidence], characters: int) -> list[Evidence]:
    """The first whole sentences that fit."""
    kept = []
    for found in evidence:
        if len(found.text) <= characters:
            characters -= len(found.text)
            kept.append(found)
    return kept


@dataclass(frozen=True)
class RecordedModel:
    model: LanguageModel
    cache: Cache
    evidence_characters: int

    def generate(
        self, requests: Sequence[Request], max_tokens: int, *, one_line: bool = False
    ) -> list[str]:
        """The model's reply to each request."""
        calls = self._call(
            requests,
            max_tokens,
            {"max_tokens": max_tokens, "one_line": one_line},
            lambda prompts: self.model.generate(prompts, max_tokens, one_line=one_line),
        )
        return [call.reply for call in calls]

    def score(self, requests: Sequence[Request], labels: Sequence[str]) -> list[dict[str, float]]:
        """For each request, the probability that the reply begins with each label."""
        calls = self._call(
            requests, _LABEL_TOKENS, list(labels), lambda prompts: self.model.score(prompts, labels)
        )
        return [call.labels for call in calls]

    def _call(
        self,
        requests: Sequence[Request],
        reply_tokens: int,
        parameters: object,
        send: Callable[[list[Prompt]], list[ModelCall]],
    ) -> list[ModelCall]:
        fitted = [self.fit(request, reply_tokens) for request in requests]
        prompts = [prompt for prompt, _ in fitted]
        calls = self._through_cache(prompts, parameters, send)
        record(
            call.model_copy(update={"dropped": dropped})
            for call, (_, dropped) in zip(calls, fitted, strict=True)
        )
        return calls

    def fit(self, request: Request, reply_tokens: int) -> tuple[Prompt, list[Evidence]]:
        """Drop the added examples, then whole evidence, weakest first; never the question."""
        kept = within(request.evidence, self.evidence_characters)
        shorter = ((kept[:count], ()) for count in range(len(kept), -1, -1))
        for shown, examples in [(kept, request.examples), *shorter]:
            prompt = request.template.render(request.values | {"evidence": shown}, examples)
            if self.model.fits(prompt, reply_tokens):
                return prompt, [evidence for evidence in request.evidence if evidence not in shown]
        raise QuestionError(
            "The question is too long for the model's context, even without evidence. "
            "Shorten it, or raise context_tokens."
        )

    def _through_cache(
        self,
        prompts: list[Prompt],
        parameters: object,
        send: Callable[[list[Prompt]], list[ModelCall]],
    ) -> list[ModelCall]:
        fresh: dict[int, ModelCall] = {}

        def compute(missing: list[int]) -> list[bytes]:
            fresh.update(zip(missing, send([prompts[n] for n in missing]), strict=True))
            as_read = {"cached": True, "computed_tokens": 0}
            return [
                call.model_copy(update=as_read).model_dump_json().encode()
                for call in fresh.values()
            ]

        keys = [("call", self.model.revision, parameters, prompt) for prompt in prompts]
        stored = self.cache.through(keys, compute)
        return [
            fresh.get(n) or ModelCall.model_validate_json(call) for n, call in enumerate(stored)
        ]
