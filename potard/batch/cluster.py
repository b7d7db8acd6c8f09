"""Spreading questions over a Ray cluster. Only the driver writes the run."""

import io
import logging
import tarfile
import tempfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from potard.agent.answerer import Answerer, failure
from potard.agent.strategy import Strategy
from potard.batch.revisions import find_revisions, trained_models
from potard.config import Settings
from potard.errors import PotardError, needs_extra
from potard.exams.question import Question
from potard.home import Home
from potard.records import Trace
from potard.stores.trained import TrainedModel
from potard.tools.toolbox import Toolbox

with needs_extra("ray", "--ray"):
    import ray

_RESTARTS = 3


def on_ray(address: str, answerer: Answerer, questions: Sequence[Question]) -> Iterator[Trace]:
    """One worker per node, since a model uses all of a node's cores. A dead one is replaced."""
    tools = answerer.tools
    if tools.chat_model is not None:
        raise PotardError("A LangChain model cannot be sent to Ray workers. Use a server.")
    if tools.has_library and not tools.settings.retrieval.chroma:
        raise PotardError(
            "Ray workers need the library's vectors on a Chroma server: "
            "potard index --rebuild --chroma URL, then run with the same --chroma."
        )
    if address == "local":  # Ray would start a head node, which probes cloud metadata services.
        raise PotardError("--ray takes the address of a running cluster, or auto.")
    try:
        context = ray.init(address, log_to_driver=False, logging_level=logging.ERROR)
    except (ConnectionError, ValueError) as error:
        raise PotardError(f"No Ray cluster answers at {address}: {error}") from error
    with context:
        revisions, _ = find_revisions(answerer)
        shared = (
            tools.settings,
            answerer.strategies.given,
            revisions,
            ray.put(_pack(tools, trained_models(answerer))),
        )
        worker = ray.remote(
            max_restarts=-1, max_task_retries=_RESTARTS, scheduling_strategy="SPREAD"
        )(_Worker)
        nodes = [node["Resources"] for node in ray.nodes() if node["Alive"]]
        workers = [
            worker.options(num_cpus=node["CPU"], num_gpus=min(node.get("GPU", 0), 1)).remote(
                *shared
            )
            for node in nodes
            if node.get("CPU")
        ]
        if not workers:
            raise PotardError(f"The Ray cluster at {address} has no node with a CPU.")
        yield from _spread(workers, questions)


def _spread(idle: list[Any], questions: Sequence[Question]) -> Iterator[Trace]:
    waiting = list(reversed(questions))
    busy: dict[Any, tuple[Any, Question]] = {}
    while waiting or busy:
        while idle and waiting:
            worker = idle.pop()
            question = waiting.pop()
            busy[worker.trace.remote(question)] = (worker, question)
        (task,), _ = ray.wait(list(busy))
        worker, question = busy.pop(task)
        try:
            yield ray.get(task)
            idle.append(worker)
        except PotardError as error:
            raise PotardError(f"On a Ray worker: {getattr(error, 'cause', error)}") from error
        except ray.exceptions.RayActorError as error:
            if not idle and not busy:
                raise PotardError(f"Every Ray worker has died. The last one: {error}") from error
            yield failure(question, "Its Ray worker kept dying.", [])


def _pack(tools: Toolbox, trained: Iterable[TrainedModel]) -> bytes:
    """What a worker needs of the driver's: passages, precedents, graph, prompts and models."""
    archive = io.BytesIO()
    with tempfile.TemporaryDirectory() as folder, tarfile.open(fileobj=archive, mode="w") as tar:
        if tools.has_library:
            tools.library.database.copy_to(Home.locate(folder).library)
        tools.precedents.database.copy_to(Home.locate(folder).precedents)
        tar.add(folder, ".")
        graph = [tools.home.kg] if tools.has_facts else []
        for own in [*graph, *(tools.trained.folder / record.kind for record in trained)]:
            tar.add(own, own.relative_to(tools.home.root))
        for name, prompt in tools.prompts.files().items():
            tar.add(prompt.resolve(), f"prompts/{name}")
    return archive.getvalue()


class _Worker:
    def __init__(
        self,
        settings: Settings,
        given: Mapping[str, Strategy],
        revisions: dict[str, str],
        files: bytes,
    ) -> None:
        self._folder = tempfile.TemporaryDirectory()
        root = Path(self._folder.name)
        (root / "prompts").mkdir()
        with tarfile.open(fileobj=io.BytesIO(files)) as tar:
            tar.extractall(root, filter="data")
        settings = settings.model_copy(update={"prompts": root / "prompts"})
        self._answerer = Answerer(Toolbox(settings, Home(root, Home.locate().cache)), given)
        self._unchecked = revisions

    def trace(self, question: Question) -> Trace:
        if self._unchecked:
            own, _ = find_revisions(self._answerer)
            # A worker may have another device than the driver, but not other weights.
            for name, revision in self._unchecked.items():
                if own[name].partition(" on ")[0] != revision.partition(" on ")[0]:
                    raise PotardError(f"its {name} is {own[name]}, and the driver's is {revision}.")
            self._unchecked = {}
        return self._answerer.trace(question)
