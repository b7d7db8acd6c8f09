"""Prompt templates: one TOML file per job, which a file in the user's folder replaces."""

import tomllib
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from jinja2 import StrictUndefined, TemplateError
from jinja2.sandbox import SandboxedEnvironment
from pydantic import BaseModel, ConfigDict, ValidationError

from potard.documents.plain import read_text
from potard.errors import PotardError, problems
from potard.hashing import fingerprint

Prompt = tuple[str, ...]
"""A conversation's turns: the user's, the model's, and so on, ending with the user's."""

_BUILT_IN = Path(__file__).parent
_JINJA = SandboxedEnvironment(undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)


class Example(BaseModel):
    """Values for the template, and the reply. It is shown where the values in `when` hold."""

    model_config = ConfigDict(extra="allow")

    when: dict[str, str] = {}
    reply: str


class _File(BaseModel):
    model_config = ConfigDict(extra="forbid")

    instruction: str
    question: str
    labels: tuple[str, str] = ("Yes", "No")
    examples: list[Example] = []


class Template:
    def __init__(self, path: Path) -> None:
        self._path = path
        try:
            file = _File.model_validate(tomllib.loads(read_text(path)))
            self._instruction = _JINJA.from_string(file.instruction)
            self._question = _JINJA.from_string(file.question)
        except ValidationError as error:
            raise PotardError(f"{path}: {problems(error)}.") from error
        except (tomllib.TOMLDecodeError, TemplateError) as error:
            raise PotardError(f"{path}: {error}.") from error
        self._examples = file.examples
        self.labels = file.labels
        """The replies that mean true and false."""

    def render(self, values: dict[str, Any], examples: Sequence[Example] = ()) -> Prompt:
        """The instruction opens the first turn, since some models take no system message."""
        turns = []
        try:
            for example in (*self._examples, *examples):
                if all(values.get(name) == wanted for name, wanted in example.when.items()):
                    shown = {"context": None, "evidence": [], **(example.model_extra or {})}
                    turns += [self._question.render(shown).strip(), example.reply]
            turns.append(self._question.render(values).strip())
            turns[0] = f"{self._instruction.render(values).strip()}\n\n{turns[0]}"
        except TemplateError as error:
            raise PotardError(f"{self._path}: {error}.") from error
        return tuple(turns)


class Prompts:
    def __init__(self, folder: Path | None = None) -> None:
        if folder and not folder.is_dir():
            raise PotardError(f"The prompts folder {folder} does not exist.")
        folders = filter(None, [_BUILT_IN, folder])
        self._paths = {
            path.relative_to(f).with_suffix("").as_posix(): path
            for f in folders
            for path in sorted([*f.glob("*.toml"), *f.glob("*/*.toml")])
        }
        self._templates: dict[str, Template] = {}

    def files(self) -> dict[str, Path]:
        return {f"{job}.toml": path for job, path in self._paths.items()}

    def __getitem__(self, job: str) -> Template:
        if job not in self._paths:
            raise PotardError(f"There is no prompt {job}.toml. Put it in the prompts folder.")
        if job not in self._templates:
            self._templates[job] = Template(self._paths[job])
        return self._templates[job]

    @property
    def revision(self) -> str:
        """Of the prompts that an ensemble's fit depends on: those outside the subfolders."""
        return self.revision_of("")

    def revision_of(self, subfolder: str) -> str:
        paths = (path for job, path in self._paths.items() if job.rpartition("/")[0] == subfolder)
        return fingerprint(b"".join(map(Path.read_bytes, paths)), 12)
