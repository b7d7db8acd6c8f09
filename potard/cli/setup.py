"""`setup` and `fetch`."""

import json
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from potard.cli.options import AsJson
from potard.cli.terminal import emit, say
from potard.errors import PotardError


def setup(
    preset: Annotated[str | None, Argument(help="quick, small, strong or paper.")] = None,
) -> None:
    """Make a preset the default, and download and convert its models.

    Example: potard setup strong
    """
    from potard.home import Home
    from potard.onboarding import set_up

    tools = set_up(Home.locate(), preset)
    emit([f"The default preset is now {tools.settings.preset}, and its models are ready.\n"])
    try:
        tools.vectors.check()
    except PotardError as stale:
        say(str(stale), "yellow")


def fetch(
    name: Annotated[str, Argument(help="frenchmedmcqa")],
    folder: Annotated[
        Path | None, Option("--out", metavar="DIR", help="Default: in POTARD_HOME.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Download a public data set, and print where its files are."""
    from potard.home import Home
    from potard.stores import datasets

    name = name.lower()
    if name not in datasets.DATA_SETS:
        raise PotardError(
            f'There is no data set "{name}". Choose from: {", ".join(datasets.DATA_SETS)}.'
        )
    data_set = datasets.DATA_SETS[name]
    paths = [str(path) for path in datasets.fetch(data_set, folder or Home.locate().data / name)]
    say(data_set.credit)
    emit([json.dumps(paths) if as_json else "\n".join(paths), "\n"])
