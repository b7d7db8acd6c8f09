"""`learn` and `tune`."""

from functools import partial
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from potard.cli.options import AsJson, CountFrom, Flags, KeyFile, Limit, with_flags
from potard.cli.terminal import finish, progress_bar, say, show
from potard.display.text import counts_view
from potard.errors import PotardError


@with_flags(
    "preset",
    "config",
    "model",
    "server",
    "chroma",
    "strategy",
    "objective",
    "prompts",
    "retrieval",
    "cache",
)
def learn(
    flags: Flags,
    exams: Annotated[
        list[Path] | None, Argument(help="Keyed exams. With none, only refit.")
    ] = None,
    key: KeyFile = None,
    count_from: CountFrom = None,
    budget: Annotated[
        int | None, Option(min=0, metavar="N", help="Model calls to spend [1000].")
    ] = None,
    as_list: Annotated[bool, Option("--list", help="List the learned papers.")] = False,
    remove: Annotated[list[str] | None, Option(metavar="PAPER", help="Forget a paper.")] = None,
    as_json: AsJson = False,
) -> None:
    """Add keyed papers as precedents, and refit the ensemble.

    Index your documents first, so that their weight is fitted too. Example: potard learn train.json
    """
    from potard.display.training import learned_view
    from potard.exams.formats import read_exam

    if key and len(exams or ()) != 1:
        raise PotardError("--key goes with one exam at a time.")
    papers = [read_exam(path, key=key, count_from=count_from) for path in exams or ()]
    potard = flags.open(**({} if budget is None else {"ensemble": {"budget": budget}}))
    if as_list:
        show(potard.tools.precedents.papers(), partial(counts_view, "questions"), as_json=as_json)
        return
    with progress_bar() as progress:
        learned = potard.learn(*papers, forget=remove or (), progress=progress)
    show(learned, learned_view, as_json=as_json)
    finish(learned.errors)


@with_flags(
    "preset", "config", "model", "server", "chroma", "objective", "prompts", "retrieval", "cache"
)
def tune(
    flags: Flags,
    exam: Annotated[Path, Argument(help="A keyed exam.")],
    key: KeyFile = None,
    count_from: CountFrom = None,
    candidates: Annotated[
        list[str] | None, Option("--try", metavar="NAME", help="Repeatable. Default: all.")
    ] = None,
    target: Annotated[
        Path | None, Option("--out", metavar="FILE", help="Default: your config.")
    ] = None,
    limit: Limit = None,
    as_json: AsJson = False,
) -> None:
    """Try the strategies on a keyed exam, and save the best one for each type.

    Example: potard tune train.json --limit 200 --out tuned.toml
    """
    from potard.config import save_config
    from potard.display.training import tuned_view
    from potard.exams.formats import read_exam

    keyed = read_exam(exam, key=key, count_from=count_from)
    potard = flags.open()
    with progress_bar() as progress:
        tuned = potard.tune(keyed, candidates or (), limit=limit, progress=progress)
    target = target or potard.home.config
    tuned_with = potard.settings.model_dump(include={"preset", "objective"})
    tuned_with |= {"model": flags.model} if flags.model and not flags.server else {}
    save_config(target, tuned_with | {"strategies": potard.settings.strategies | tuned.best})
    show(tuned, tuned_view, as_json=as_json)
    say(f"Saved in {target}")
