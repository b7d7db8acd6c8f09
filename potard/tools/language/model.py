"""What a strategy can ask of a language model."""

import re
from collections.abc import Sequence
from typing import Protocol

from potard.prompts import Prompt
from potard.records import ModelCall

_USUAL_CONTROL_TOKENS = r"<[|｜][^<>\s]{1,40}>|</?(?:s|bos|eos|think|\w+_of_turn)>|\[/?INST\]"


class LanguageModel(Protocol):
    """Each call takes a batch: all of a question's options go in together."""

    @property
    def revision(self) -> str:
        """Changes whenever the model's outputs may."""

    def fits(self, prompt: Prompt, reply_tokens: int) -> bool:
        """Whether the prompt and a reply fit in the model's context."""

    def generate(
        self, prompts: Sequence[Prompt], max_tokens: int, *, one_line: bool = False
    ) -> list[ModelCall]:
        """The likeliest reply to each prompt."""

    def score(self, prompts: Sequence[Prompt], labels: Sequence[str]) -> list[ModelCall]:
        """The probability that the reply to each prompt begins with each label."""


def control_pattern(tokens: Sequence[str] = ()) -> re.Pattern[str]:
    """Matches the given control tokens, and the usual ones of models that we cannot inspect."""
    return re.compile("|".join([*map(re.escape, tokens), _USUAL_CONTROL_TOKENS]))


def as_messages(prompt: Prompt, controls: re.Pattern[str]) -> list[dict[str, str]]:
    """Chat messages in which a control token, broken by a zero-width space, is only text."""
    return [
        {
            "role": "assistant" if turn % 2 else "user",
            "content": controls.sub(lambda token: f"{token[0][0]}\u200b{token[0][1:]}", text),
        }
        for turn, text in enumerate(prompt)
    ]


def trimmed(reply: str, *, one_line: bool) -> str:
    return reply.strip().partition("\n")[0].strip() if one_line else reply.strip()
