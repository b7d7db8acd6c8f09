"""What servers and LangChain chat models have in common: they take messages and send back text."""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

from pydantic import BaseModel

from potard.config import Settings
from potard.errors import PotardError, QuestionError
from potard.prompts import Prompt
from potard.records import ModelCall
from potard.tools.language.model import as_messages, control_pattern, trimmed

ALTERNATIVES = 20  # The most that OpenAI's protocol allows.
_CHARACTERS_PER_TOKEN = 2.5  # Its tokenizer is unknown; French technical text is the worst case.


class Alternative(BaseModel):
    token: str
    logprob: float | None


class Completion(BaseModel):
    text: str
    alternatives: list[Alternative] = []
    """For the reply's first token."""
    prompt_tokens: int = 0
    reply_tokens: int = 0


class RemoteModel(ABC):
    def __init__(self, name: str, settings: Settings) -> None:
        self._name = name
        self._context = settings.context_tokens
        self._controls = control_pattern()
        # One pool for all callers, so that the bound holds however many questions are in flight.
        self._pool = ThreadPoolExecutor(settings.server.concurrency)
        self._has_scored = False

    @abstractmethod
    def _complete(
        self, messages: list[dict[str, str]], max_tokens: int, /, *, scored: bool
    ) -> Completion:
        """Send one request, with log-probabilities if it is `scored`."""

    def fits(self, prompt: Prompt, reply_tokens: int) -> bool:
        return sum(map(len, prompt)) / _CHARACTERS_PER_TOKEN + reply_tokens <= self._context

    def generate(
        self, prompts: Sequence[Prompt], max_tokens: int, *, one_line: bool = False
    ) -> list[ModelCall]:
        calls = self._pool.map(lambda prompt: self._call(prompt, max_tokens, ()), prompts)
        return [
            call.model_copy(update={"reply": trimmed(call.reply, one_line=one_line)})
            for call in calls
        ]

    def score(self, prompts: Sequence[Prompt], labels: Sequence[str]) -> list[ModelCall]:
        calls = list(self._pool.map(lambda prompt: self._call(prompt, 1, labels), prompts))
        self._has_scored |= any(sum(call.labels.values()) for call in calls)
        if not self._has_scored:
            raise PotardError(
                f"{self._name} gives no log-probability for {' or '.join(labels)} "
                f'(its reply begins "{calls[0].reply}"). '
                "Turn log-probabilities on and thinking off, "
                "or use --strategy direct."
            )
        return calls

    def _call(self, prompt: Prompt, max_tokens: int, labels: Sequence[str]) -> ModelCall:
        messages = as_messages(prompt, self._controls)
        completion = self._complete(messages, max_tokens, scored=bool(labels))
        # Every word takes a token or more, so a lower count means that the prompt was cut.
        if 0 < completion.prompt_tokens < (words := sum(len(turn.split()) for turn in prompt)):
            raise QuestionError(
                f"{self._name} read only {completion.prompt_tokens} tokens of {words} words. "
                "Raise its context size, or lower context_tokens."
            )
        return ModelCall(
            prompt="\n\n".join(
                f"[{message['role']}]\n{message['content']}" for message in messages
            ),
            reply=completion.text,
            labels={label: _chance(label, completion.alternatives) for label in labels},
            prompt_tokens=completion.prompt_tokens,
            reply_tokens=completion.reply_tokens,
            computed_tokens=completion.prompt_tokens + completion.reply_tokens,
        )


def _chance(label: str, alternatives: list[Alternative]) -> float:
    return sum(
        math.exp(min(alternative.logprob, 0))
        for alternative in alternatives
        if alternative.logprob is not None and alternative.token.strip().lower() == label.lower()
    )
