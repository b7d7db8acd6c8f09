"""Answering an open question from a knowledge graph."""

import re
from collections.abc import Callable
from functools import cached_property, partial
from typing import Any

import numpy as np

from potard.agent.tracing import traced
from potard.errors import PotardError, QuestionError
from potard.records import GraphAnswer, GraphTrace, Mention, Query, Step, Update, Value
from potard.text import tidy
from potard.tools.embedding.remembered import remembered
from potard.tools.kg import wording
from potard.tools.kg.linking import Link, likely_links
from potard.tools.kg.paths import Path
from potard.tools.kg.ranking import Candidate, Grounding
from potard.tools.kg.source import Source
from potard.tools.language.recorded import Request
from potard.tools.toolbox import Toolbox

MAX_CHARACTERS = 1000

_QUERIES_SHOWN = 5
_TRIPLES_SHOWN = 20
_RANKED_ENTITIES = 10
_QUERY_TOKENS = 96
_RECALL_TOKENS = {"boolean": 2, "number": 12, "literal": 16, "entity": 24}


def ask_graph(tools: Toolbox, question: str, strategy: str) -> GraphTrace:
    """A question's own failure is its answer's `error`; a faulty set-up raises."""
    inquiry = Inquiry(tools, question, strategy)
    nodes: dict[str, list[Callable[[], Update]]] = {
        "grounded": [inquiry.link, inquiry.ground, inquiry.execute],
        "sparql": [inquiry.write_query, inquiry.execute],
        "recall": [inquiry.recall],
    }
    if strategy not in nodes:
        raise PotardError(f'There is no strategy "{strategy}". Choose from: {", ".join(nodes)}.')
    steps: list[Step] = []
    try:
        steps.extend(traced(node.__name__, node) for node in nodes[strategy])
        answer = steps[-1].update.found or inquiry.answer()
    except QuestionError as error:
        answer = inquiry.answer(error=str(error))
    seconds = round(sum(step.seconds for step in steps), 3)
    return GraphTrace(steps=steps, answer=answer.model_copy(update={"seconds": seconds}))


class Inquiry:
    """The nodes of the three strategies, and what they know of one question."""

    def __init__(self, tools: Toolbox, question: str, strategy: str = "grounded") -> None:
        self._tools = tools
        self._question = tidy(question)
        self._strategy = strategy
        if not 0 < len(self._question) <= MAX_CHARACTERS:
            raise PotardError(f"A question to a graph has 1 to {MAX_CHARACTERS} characters.")
        self._source: Source = tools.kg
        self._query: str | None = None
        self._path: Path | None = None

    @cached_property
    def _links(self) -> list[Link]:
        return likely_links(self._source, self._question)

    def candidates(self) -> list[Candidate]:
        embed = partial(remembered, self._tools.embedder, self._tools.results)
        return Grounding(self._source, embed, self._question, self._links).candidates()

    def answer(self, **fields: Any) -> GraphAnswer:
        return GraphAnswer(
            question=self._question, strategy=self._strategy, query=self._query, **fields
        )

    def link(self) -> Update:
        """Find the entities that the question may name."""
        mentions = (
            Mention(words=k.mention, label=k.name.text, iri=k.name.entity) for k in self._links
        )
        return Update(mentions=list(mentions))

    def ground(self) -> Update:
        """Rank the paths that exist around them."""
        if not (ranked := sorted(self.candidates(), key=Candidate.score, reverse=True)):
            raise QuestionError("The question names something that the graph does not know.")
        if not ranked[0].is_relevant:
            raise QuestionError("The graph has no relation that fits the question.")
        self._path, self._query = ranked[0].path, ranked[0].query
        odds = np.exp([candidate.score() - ranked[0].score() for candidate in ranked])
        queries = [
            Query(
                sparql=candidate.query,
                reading=" . ".join(" ".join(self._labels(t, {})) for t in candidate.path.pattern),
                chance=round(chance, 4),
            )
            for candidate, chance in zip(ranked[:_QUERIES_SHOWN], odds / odds.sum(), strict=False)
        ]
        return Update(queries=queries)

    def write_query(self) -> Update:
        """Have the model write the query unaided."""
        request = Request(self._tools.prompts["graph/sparql"], {"question": self._question})
        (reply,) = self._tools.model.generate([request], _QUERY_TOKENS)
        fenced = re.search(r"```\w*(.*?)(?:```|$)", reply, re.DOTALL)
        self._query = (fenced[1] if fenced else reply).strip()
        return Update(queries=[Query(sparql=self._query)])

    def execute(self) -> Update:
        """Run the query."""
        source = self._source
        rows = (source.select if self._path else source.select_written)(str(self._query))
        terms = dict.fromkeys(term for row in rows for term in row if term is not None)
        triples = self._triples(self._path) if self._path else []
        return Update(found=self.answer(values=source.values(list(terms)), triples=triples))

    def recall(self) -> Update:
        """Have the model answer from memory, and link the entities that it names."""
        kind = wording.answer_type(self._question)
        model = self._tools.model
        request = Request(
            self._tools.prompts["graph/recall"], {"question": self._question, "type": kind}
        )
        (reply,) = model.generate([request], _RECALL_TOKENS[kind], one_line=True)
        return Update(found=self.answer(values=self._read(reply.rstrip("."), kind)))

    def _read(self, reply: str, kind: wording.AnswerType) -> list[Value]:
        if kind == "boolean":
            said = re.match(r"(?i)\W*(?:(yes|oui|true)|no|non|false)\b", reply)
            return [Value(text="true" if said[1] else "false")] if said else []
        if kind == "number":
            number = re.search(r"-?\d+(?:,\d{3})*(?:\.\d+)?", reply)
            return [Value(text=number[0].replace(",", ""))] if number else []
        names = filter(None, map(str.strip, reply.split(";")))
        return [
            Value(text=name, iris=self._iris(name) if kind == "entity" else []) for name in names
        ]

    def _iris(self, name: str) -> list[str]:
        found = self._source.search(name, _RANKED_ENTITIES)
        return list(dict.fromkeys(hit.entity for hit in found))[:_RANKED_ENTITIES]

    def _triples(self, path: Path) -> list[tuple[str, str, str]]:
        rows = self._source.select(
            f"SELECT DISTINCT ?x ?y {{ {path.where} }} LIMIT {_TRIPLES_SHOWN}"
        )
        bindings = ({"?x": x, "?y": y} for x, y in rows)
        return list(
            dict.fromkeys(self._labels(t, bound) for bound in bindings for t in path.pattern)
        )

    def _labels(self, triple: tuple[Any, ...], bound: dict[str, Any]) -> tuple[str, str, str]:
        s, p, o = (value.text for value in self._source.values([bound.get(t, t) for t in triple]))
        return s, p, o
