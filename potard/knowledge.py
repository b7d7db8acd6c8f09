"""The Python API's knowledge graph."""

from collections.abc import Mapping
from functools import partial
from pathlib import Path

import potard.tools.kg  # noqa: F401 (it names the extra, if that is missing)
from potard.agent.kg import ask_graph
from potard.batch.kg_scoring import GraphReport, report_on_graph
from potard.documents.plain import read_text
from potard.errors import OnFault, PotardError, refuse
from potard.exams.open_questions import read_open_questions
from potard.progress import Progress, silent, tracked
from potard.records import GraphAnswer, GraphTrace, Interaction
from potard.stores.graph.contents import Contents
from potard.stores.graph.store import Triples, change
from potard.tools.indexing.readers import documents_in
from potard.tools.interactions import interactions_in, listed, tagged
from potard.tools.kg.facts import interaction_triples
from potard.tools.kg.loading import read_triples
from potard.tools.toolbox import Toolbox


class Knowledge:
    def __init__(self, tools: Toolbox) -> None:
        self._tools = tools

    @property
    def endpoint(self) -> str | None:
        return self._tools.settings.kg.endpoint

    def check(self) -> None:
        """Raise unless the graph answers."""
        self._tools.kg.select("ASK {}")

    def sources(self) -> dict[str, int]:
        """How many triples each file gave."""
        return Contents.read(self._tools.home.kg).sources

    def load(self, *files: str | Path) -> dict[str, int]:
        """Add RDF files and tables, in place of their old triples. If one fails, none is added."""
        return self._change({_source(file): read_triples(Path(file)) for file in files})

    def remove(self, *files: str | Path) -> dict[str, int]:
        if unknown := [file for file in files if _source(file) not in self.sources()]:
            raise PotardError(f"{unknown[0]} is not in the graph. See: potard kg load --list")
        return self._change(dict.fromkeys(map(_source, files)))

    def extract(
        self,
        *documents: str | Path,
        names: str | Path | None = None,
        on_fault: OnFault = refuse,
        progress: Progress = silent,
    ) -> list[Interaction]:
        """Add the drug interactions that documents state. `names` lists the drugs, one a line.

        `on_fault` is given each file that cannot be read, and by default raises.
        """
        tools = self._tools
        classifier = tools.classifier("ddi")
        if names:
            find = listed(filter(str.strip, read_text(Path(names)).splitlines()))
        else:
            find = partial(tagged, tools.classifier("tagger"))
        paths = list(documents_in(map(Path, documents), []))
        found = {}
        for done, path in enumerate(paths):
            progress(f"Reading {path.name}", done, len(paths))
            try:
                found[_source(path)] = list(interactions_in(path, find, classifier))
            except PotardError as error:
                on_fault(error)
        self._change(
            {name: interaction_triples(own) if own else None for name, own in found.items()}
        )
        return [interaction for own in found.values() for interaction in own]

    def ask(self, question: str, strategy: str = "grounded") -> GraphAnswer:
        return self.trace(question, strategy).answer

    def trace(self, question: str, strategy: str = "grounded") -> GraphTrace:
        return ask_graph(self._tools, question, strategy)

    def evaluate(
        self,
        questions: str | Path,
        strategy: str = "grounded",
        *,
        key: str | Path | None = None,
        limit: int | None = None,
        progress: Progress = silent,
    ) -> GraphReport:
        """Model calls are cached, so the same call resumes."""
        asked = read_open_questions(Path(questions), Path(key) if key else None)[:limit]
        answers = [self.ask(own.text, strategy) for own in tracked(progress, "Answering", asked)]
        return report_on_graph(asked, answers)

    def _change(self, sources: Mapping[str, Triples | None]) -> dict[str, int]:
        return change(self._tools.home.kg, sources).sources


def _source(file: str | Path) -> str:
    return str(Path(file).resolve())
