"""The options that commands share, and the settings that they make."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

if TYPE_CHECKING:
    from potard.api import Potard
    from potard.tools.toolbox import Toolbox

AsJson = Annotated[bool, Option("--json", help="Print the result as JSON.")]
Limit = Annotated[int | None, Option(min=1, metavar="N", help="Take only the first N questions.")]
Key = Annotated[Path | None, Option(metavar="EXAM", help="The exam that holds the keys.")]
KeyFile = Annotated[
    Path | None, Option("--key", metavar="FILE", help="A grid of keys, or a corrected copy.")
]
CountFrom = Annotated[
    int | None, Option(min=0, max=1, metavar="0|1", help="The number that names a first option.")
]


@dataclass(frozen=True)
class Flags:
    preset: Annotated[str | None, Option(metavar="NAME", help="quick, small, strong or paper.")] = (
        None
    )
    config: Annotated[Path | None, Option(metavar="FILE", help="A TOML file of settings.")] = None
    model: Annotated[
        str | None, Option(metavar="NAME", help="A hub name, a folder, or a server's model.")
    ] = None
    server: Annotated[str | None, Option(metavar="URL", help="An OpenAI-compatible server.")] = None
    chroma: Annotated[
        str | None, Option(metavar="URL", help="A Chroma server for the vectors.")
    ] = None
    strategy: Annotated[
        list[str] | None,
        Option(metavar="[TYPE=]NAME", help="For all types, or for one. Repeatable."),
    ] = None
    objective: Annotated[
        str | None, Option(metavar="NAME", help="emr, hamming, exam-points or paper.")
    ] = None
    prompts: Annotated[Path | None, Option(metavar="DIR", help="A folder of your own prompts.")] = (
        None
    )
    retrieval: Annotated[bool | None, Option(help="Look for evidence in the library.")] = None
    cache: Annotated[bool | None, Option(help="Reuse the model's earlier replies.")] = None
    explain: Annotated[bool | None, Option(help="Give each option a checked reason.")] = None
    verifier: Annotated[
        str | None,
        Option(metavar="NAME", help='An entailment model, or "model" for the language model.'),
    ] = None

    def layer(self) -> dict[str, Any]:
        """The flags that were given, in the form of a config file."""
        routes = dict(route.rpartition("=")[::2] for route in self.strategy or ())
        return given(
            preset=self.preset,
            model=self.model,
            prompts=self.prompts and self.prompts.resolve(),
            cache=self.cache,
            explain=self.explain,
            verifier=self.verifier,
            objective=self.objective,
            strategy=routes.pop("", None),
            strategies=routes,
            server=given(url=self.server),
            retrieval=given(enabled=self.retrieval, chroma=self.chroma),
        )

    def tools(self, **settings: Any) -> "Toolbox":
        """For a command that answers no exam question, and so need not load LangGraph."""
        from potard.config import load_settings
        from potard.home import Home
        from potard.tools.toolbox import Toolbox

        home = Home.locate()
        return Toolbox(load_settings(home, self.config, self.layer() | settings), home)

    def open(self, **settings: Any) -> "Potard":
        from potard.api import Potard

        return Potard(config=self.config, **self.layer(), **settings)


def given(**values: object) -> dict[str, Any]:
    return {name: value for name, value in values.items() if value not in (None, {})}


def with_flags(*names: str) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """Give a command the named `Flags` (by default all) as options, and as its first argument."""

    def decorate(command: Callable[..., None]) -> Callable[..., None]:
        _, *own = inspect.signature(command).parameters.values()
        shared = [
            p for p in inspect.signature(Flags).parameters.values() if p.name in names or not names
        ]

        @wraps(command)
        def wrapper(**arguments: Any) -> None:
            command(Flags(**{p.name: arguments.pop(p.name) for p in shared}), **arguments)

        parameters = [p.replace(kind=p.KEYWORD_ONLY) for p in (*own, *shared)]
        wrapper.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        wrapper.__annotations__ = {p.name: p.annotation for p in parameters}
        return wrapper

    return decorate
