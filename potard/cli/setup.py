"""`setup` and `fetch`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from potard.cli.options import AsJson
from potard.cli.terminal import emit, finish, out, progress_bar, say, show
from potard.errors import PotardError


def setup(
    preset: Annotated[str | None, Argument(help="quick, small, strong or paper.")] = None,
    pharmacy: Annotated[
        bool, Option("--pharmacy", help="Also index Wikipedia's pharmacy and learn a public exam.")
    ] = False,
    limit: Annotated[
        int | None, Option(min=1, metavar="N", help="With --pharmacy: at most N articles.")
    ] = None,
    wiki: Annotated[
        str | None, Option(metavar="URL", help="With --pharmacy: a mirror's api.php.")
    ] = None,
) -> None:
    """Make a preset the default, and download and convert its models.

    Example: potard setup strong --pharmacy
    """
    from potard.display.training import learned_view
    from potard.home import Home
    from potard.onboarding import add_pharmacy, set_up

    if (limit or wiki) and not pharmacy:
        raise PotardError("--limit and --wiki go with --pharmacy.")
    tools = set_up(Home.locate(), preset)
    emit([f"The default preset is now {tools.settings.preset}, and its models are ready.\n"])
    if pharmacy:
        with progress_bar() as progress:
            learned = add_pharmacy(tools, wiki, limit, progress)
        out.print(learned_view(learned))
        finish(learned.errors)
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
    show(paths, "\n".join, as_json=as_json)
