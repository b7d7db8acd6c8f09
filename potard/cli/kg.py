"""`kg`: load, ask, eval and extract."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from potard.cli.interface import view_steps
from potard.cli.options import AsJson, Flags, Limit, given, with_flags
from potard.cli.terminal import finish, progress_bar, say, show
from potard.display.text import counts_view
from potard.errors import PotardError

if TYPE_CHECKING:
    from potard.knowledge import Knowledge

app = typer.Typer(
    help="Load a knowledge graph, ask it, or build it from documents.", no_args_is_help=True
)

_MODEL_FLAGS = ("preset", "config", "model", "server", "prompts", "cache")
_Strategy = Annotated[str, Option("--strategy", metavar="NAME", help="grounded, sparql or recall.")]
_Endpoint = Annotated[
    str | None, Option(metavar="URL", help="A SPARQL service, in place of your graph.")
]
_Search = Annotated[
    str | None, Option(metavar="URL", help="Its Wikibase api.php. Known for Wikidata.")
]


def _open(flags: Flags, endpoint: str | None = None, search: str | None = None) -> "Knowledge":
    from potard.knowledge import Knowledge

    # A search API goes with its own endpoint: the saved one is not sent another's questions.
    service = {"endpoint": endpoint, "search": search} if endpoint else given(search=search)
    return Knowledge(flags.tools(kg=service))


def _use_own_graph(knowledge: "Knowledge") -> None:
    from potard.config import save_config
    from potard.home import Home

    if knowledge.endpoint:
        save_config(Home.locate().config, {"kg": {"endpoint": None, "search": None}})
        say(f"kg ask now uses your own graph, in place of {knowledge.endpoint}.")


@app.command()
def load(
    files: Annotated[
        list[Path] | None, Argument(help="RDF, or tables of edges or of nodes.")
    ] = None,
    as_list: Annotated[bool, Option("--list", help="List the loaded files.")] = False,
    remove: Annotated[bool, Option("--remove", help="Take the files out of the graph.")] = False,
    endpoint: _Endpoint = None,
    search: _Search = None,
    as_json: AsJson = False,
) -> None:
    """Add files to your graph; or with --endpoint, have `kg ask` use that service from now on.

    Example: potard kg load nodes.tsv edges.tsv
    """
    from potard.config import save_config
    from potard.home import Home

    if [bool(files), as_list, bool(endpoint)].count(True) != 1:
        raise PotardError("Name files, or use --list or --endpoint.")
    knowledge = _open(Flags(preset="quick"), endpoint, search)
    if endpoint:
        knowledge.check()
        save_config(Home.locate().config, {"kg": {"endpoint": endpoint, "search": search}})
        say(f"kg ask now sends its questions to {endpoint}. Loading a file undoes this.")
        return
    with progress_bar():
        sources = (
            knowledge.sources()
            if as_list
            else (knowledge.remove if remove else knowledge.load)(*files or ())
        )
    if files and not remove:
        _use_own_graph(knowledge)
    show(sources, partial(counts_view, "triples"), as_json=as_json)


@app.command()
@with_flags(*_MODEL_FLAGS)
def ask(
    flags: Flags,
    question: Annotated[str, Argument(help="An open question.")],
    strategy: _Strategy = "grounded",
    endpoint: _Endpoint = None,
    search: _Search = None,
    view: Annotated[bool, Option("--view", help="Step through it in the terminal UI.")] = False,
    as_json: AsJson = False,
) -> None:
    """Answer a question from the graph, with its query and triples.

    Example: potard kg ask "What are the symptoms of gout?"
    """
    from potard.display.kg import graph_answer_view

    trace = _open(flags, endpoint, search).trace(question, strategy)
    if view:
        view_steps(question, trace.steps)
    show(trace.answer, graph_answer_view, as_json=as_json)
    raise typer.Exit(bool(trace.answer.error))


@app.command("eval")
@with_flags(*_MODEL_FLAGS)
def evaluate(
    flags: Flags,
    questions: Annotated[Path, Argument(help="QALD JSON, JSON Lines, or CK25's YAML.")],
    strategy: _Strategy = "grounded",
    key: Annotated[Path | None, Option(metavar="FILE", help="CK25's file of results.")] = None,
    limit: Limit = None,
    endpoint: _Endpoint = None,
    search: _Search = None,
    as_json: AsJson = False,
) -> None:
    """Answer questions whose answers are known, and print precision, recall and F1 by type."""
    from potard.display.kg import graph_report_view

    knowledge = _open(flags, endpoint, search)
    with progress_bar() as progress:
        report = knowledge.evaluate(questions, strategy, key=key, limit=limit, progress=progress)
    show(report, graph_report_view, as_json=as_json)


@app.command()
@with_flags("preset", "config")
def extract(
    flags: Flags,
    documents: Annotated[list[Path], Argument(help="Files or folders, as for `potard index`.")],
    names: Annotated[
        Path | None, Option(metavar="FILE", help="Drugs, one a line, in place of the tagger.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Add the drug interactions that documents state, each with its sentence.

    It needs: potard train ddi CORPUS, and --names or: potard train tagger CORPUS
    """
    from potard.display.kg import interactions_view

    knowledge = _open(flags)
    faults = list[PotardError]()
    with progress_bar() as progress:
        found = knowledge.extract(
            *documents, names=names, on_fault=faults.append, progress=progress
        )
    _use_own_graph(knowledge)
    show(found, interactions_view, as_json=as_json)
    finish([str(fault) for fault in faults])
