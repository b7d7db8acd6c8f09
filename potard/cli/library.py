"""`index`."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from potard.cli.options import AsJson, Flags, with_flags
from potard.cli.terminal import complain, progress_bar, say, show
from potard.display.text import counts_view
from potard.errors import PotardError


@with_flags("preset", "config", "chroma")
def index(
    flags: Flags,
    sources: Annotated[list[str] | None, Argument(help="Files or folders.")] = None,
    as_list: Annotated[bool, Option("--list", help="List the indexed files.")] = False,
    remove: Annotated[bool, Option("--remove", help="Take the paths out of the library.")] = False,
    rebuild: Annotated[bool, Option("--rebuild", help="Make every vector again.")] = False,
    categories: Annotated[
        list[str] | None,
        Option("--category", metavar="NAME", help="Of a MediaWiki dump, take only these."),
    ] = None,
    loader: Annotated[
        str | None, Option(metavar="NAME", help="Read with a langchain-community loader.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Add documents to the library: PDF, DOCX, PPTX, HTML, Markdown, text, JSON Lines, dumps.

    Only new and changed files are read. Example: potard index cours/
    """
    if as_list:
        _list(as_json)
        return
    if not sources and (remove or not rebuild):
        raise PotardError("Name files or folders, or use --list or --rebuild.")
    from potard.tools.indexing.loaders import community_loader

    loaders = [community_loader(loader, source) for source in sources or ()] if loader else []
    paths = [Path(source) for source in sources or () if remove or not loader]
    indexer = flags.tools().indexer
    with progress_bar() as progress:
        report = (
            indexer.remove(paths)
            if remove
            else indexer.add(
                paths, loaders, categories=categories or (), rebuild=rebuild, progress=progress
            )
        )
    for error in report.errors:
        complain(error)
    if report.skipped:
        names = ", ".join(Path(path).name for path in report.skipped[:10])
        say(f"Skipped {len(report.skipped)} of other kinds: {names}", "yellow")
    summary = (
        f"Files: {len(report.indexed)} indexed, {len(report.unchanged)} unchanged, "
        f"{len(report.removed)} removed. Passages in the library: {report.passages}."
    )
    show(report, lambda _: summary, as_json=as_json)
    if report.errors:
        raise typer.Exit(1 if report.indexed or report.unchanged else 2)


def _list(as_json: bool) -> None:
    from potard.home import Home
    from potard.stores.library import Library

    files = Library(Home.locate().library).files()
    counts = {file.path: file.passages for file in files}
    show(files, lambda _: counts_view("passages", counts), as_json=as_json)
    if not files:
        say("The library is empty. Add documents with: potard index FOLDER")
