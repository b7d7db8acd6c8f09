"""A local model's chat template and tokenizer, without transformers' slow import."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import takewhile
from pathlib import Path
from typing import Any

from jinja2.sandbox import ImmutableSandboxedEnvironment
from tokenizers import Tokenizer

from potard.errors import PotardError
from potard.prompts import Prompt
from potard.tools.hub import read_json
from potard.tools.language.model import as_messages, control_pattern

Tokens = tuple[int, ...]

_FOR_BASE_MODELS = (
    "{{ bos_token }}{% for m in messages %}{{ m.role | capitalize }}: {{ m.content }}\n"
    "{% endfor %}Assistant:"
)
_LABEL_CONTEXT = 40


class ChatFormat:
    def __init__(self, folder: Path) -> None:
        if not (folder / "tokenizer.json").exists():
            raise PotardError(
                f"{folder} has no tokenizer.json. Save its tokenizer with transformers."
            )
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._tokenizer.no_truncation()
        self._tokenizer.no_padding()
        config = read_json(folder / "special_tokens_map.json") | read_json(
            folder / "tokenizer_config.json"
        )
        named = {name: _content(config[name]) for name in config if name.endswith("_token")}
        environment = ImmutableSandboxedEnvironment(
            trim_blocks=True, lstrip_blocks=True, extensions=["jinja2.ext.loopcontrols"]
        )
        self._template = environment.from_string(_template(folder, config), globals=named)
        added = self._tokenizer.get_added_tokens_decoder().values()
        self._controls = control_pattern([token.content for token in added if token.special])
        ends = read_json(folder / "generation_config.json").get("eos_token_id")
        self._end = self._tokenizer.token_to_id(named.get("eos_token", ""))
        self.ends = {*(ends if isinstance(ends, list) else [ends]), self._end}
        self._spellings = lru_cache(maxsize=256)(self._spell)

    def render(self, prompt: Prompt) -> str:
        # Thinking is off: a label must be the first thing that the model writes.
        return self._template.render(
            messages=as_messages(prompt, self._controls),
            add_generation_prompt=True,
            enable_thinking=False,
        )

    def encode(self, text: str) -> Tokens:
        # The template writes the start token, so the tokenizer must not add a second.
        return tuple(self._tokenizer.encode(text, add_special_tokens=False).ids)

    def decode(self, tokens: Sequence[int]) -> str:
        return str(self._tokenizer.decode(list(tokens)))

    def reply(self, prompt: Prompt, text: str) -> Tokens:
        """The tokens that the model would write to give this reply, and to end it."""
        rendered = self.render(prompt)
        before = self.encode(rendered)
        whole = self.encode(rendered + ("" if rendered[-1].isspace() else " ") + text)
        written = whole[len(before) :] if whole[: len(before)] == before else self.encode(text)
        return written if self._end is None else (*written, self._end)

    def examples(self, prompt: Prompt) -> Tokens:
        """The tokens before the last turn's text, which other questions will share."""
        variants = [self.encode(self.render((*prompt[:-1], text))) for text in ("", prompt[-1])]
        return shared_start(variants)

    def spellings(self, rendered: str, label: str) -> list[Tokens]:
        """The ways in which a reply to this very prompt can begin with `label`."""
        return self._spellings(rendered[-_LABEL_CONTEXT:], label)

    def _spell(self, context: str, label: str) -> list[Tokens]:
        before = self.encode(context)
        # A lone letter in another case is another word: "a" is no "A".
        words = {label, label.lower(), label.capitalize()} if len(label) > 1 else {label}
        found = set()
        for text in (space + word for word in words for space in ("", " ")):
            tokens = self.encode(context + text)
            found.add(
                tokens[len(before) :] if tokens[: len(before)] == before else self.encode(text)
            )
        return sorted(found)


def shared_start(sequences: Sequence[Tokens]) -> Tokens:
    columns = takewhile(lambda column: len(set(column)) == 1, zip(*sequences, strict=False))
    return tuple(column[0] for column in columns)


def _content(token: Any) -> str:
    return str(token["content"] if isinstance(token, dict) else token or "")


def _template(folder: Path, config: dict[str, Any]) -> str:
    if (path := folder / "chat_template.jinja").exists():
        return path.read_text(encoding="utf-8")
    template = config.get("chat_template") or _FOR_BASE_MODELS
    if isinstance(template, list):
        template = {named["name"]: named["template"] for named in template}["default"]
    return str(template)
