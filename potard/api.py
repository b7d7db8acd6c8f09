"""The Python API."""

from collections.abc import Collection, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from potard.agent.answerer import Answerer
from potard.agent.citing import best_evidence
from potard.agent.node import through
from potard.agent.nodes.detect_type import detect_type
from potard.agent.nodes.retrieve import retrieve
from potard.agent.state import State, as_question
from potard.agent.strategy import Strategy
from potard.batch.doubts import Doubts, find_doubts
from potard.batch.runner import Workers, answer_all, describe, in_this_process, run_exam
from potard.config import load_settings
from potard.errors import PotardError, QuestionError
from potard.exams.formats import read_exam
from potard.exams.question import Exam, Question
from potard.hashing import fingerprint
from potard.home import Home
from potard.progress import Progress, silent, tracked
from potard.records import Answer, Evidence, Trace
from potard.stores.runs import Run
from potard.stores.trained import TrainedModel
from potard.tools.indexing.indexer import IndexReport
from potard.tools.toolbox import Toolbox

if TYPE_CHECKING:
    from langchain_core.document_loaders import BaseLoader
    from langchain_core.language_models import BaseChatModel

    from potard.agent.graph import Graph
    from potard.batch.pair_scoring import PairsReport
    from potard.knowledge import Knowledge
    from potard.tools.verification.factscore import Factuality
    from potard.training.learn import Learned
    from potard.training.tune import Tuned


class Potard:
    """Settings, a library and models. Any setting of a config file is a keyword argument.

    `chat_model` takes the language model's place, and `plugins` adds strategies by name.
    """

    def __init__(
        self,
        *,
        home: str | Path | Home | None = None,
        config: str | Path | None = None,
        chat_model: "BaseChatModel | None" = None,
        plugins: Mapping[str, Strategy] | None = None,
        **settings: Any,
    ) -> None:
        self.home = home if isinstance(home, Home) else Home.locate(home)
        self.settings = load_settings(self.home, Path(config) if config else None, settings)
        self.tools = Toolbox(self.settings, self.home, chat_model)
        self.answerer = Answerer(self.tools, plugins)

    @property
    def graph(self) -> "Graph":
        """The compiled LangGraph graph. Its input is `{"question": ...}`."""
        return self.answerer.graph

    @property
    def kg(self) -> "Knowledge":
        """The knowledge graph."""
        from potard.knowledge import Knowledge

        return Knowledge(self.tools)

    def index(
        self,
        *sources: "str | Path | BaseLoader",
        categories: Collection[str] = (),
        rebuild: bool = False,
        progress: Progress = silent,
    ) -> IndexReport:
        """Add files, folders and what LangChain loaders load. `categories` filter wiki dumps."""
        return self.tools.indexer.add(
            [Path(source) for source in sources if isinstance(source, str | Path)],
            [source for source in sources if not isinstance(source, str | Path)],
            categories=categories,
            rebuild=rebuild,
            progress=progress,
        )

    def learn(
        self, *exams: str | Path | Exam, forget: Sequence[str] = (), progress: Progress = silent
    ) -> "Learned":
        """Add keyed papers as precedents, forget others by name, and refit the ensemble."""
        from potard.training.learn import learn

        return learn(self.answerer, [_read(exam) for exam in exams], forget, progress)

    def tune(
        self,
        exam: str | Path | Exam,
        candidates: Sequence[str] = (),
        *,
        limit: int | None = None,
        progress: Progress = silent,
    ) -> "Tuned":
        """Find the best strategy for each type of question on a keyed exam."""
        from potard.training.tune import tune

        return tune(self.answerer, _read(exam).first(limit), candidates, progress)

    def doubts(
        self, exam: str | Path | Exam, count: int = 10, *, progress: Progress = silent
    ) -> Doubts:
        """Answer a keyed exam, and give the keys that its answers most dispute."""
        keyed = _read(exam).keyed()
        if not keyed:
            raise PotardError("There is no key to doubt in this exam.")
        answers = answer_all(
            self.answerer, [item.question for item in keyed], "Answering", progress
        )
        return find_doubts(keyed, answers, count)

    def train(
        self,
        what: str,
        *data: str | Path,
        variant: str | None = None,
        limit: int | None = None,
        test: Sequence[str | Path] = (),
        progress: Progress = silent,
        **recipe: Any,
    ) -> TrainedModel:
        """Train the model named `what`. Keywords such as `base` change its recipe."""
        from potard.training.finetune.train import train

        return train(
            self.answerer,
            what,
            [*map(Path, data)],
            recipe,
            variant=variant,
            limit=limit,
            tests=[*map(Path, test)],
            progress=progress,
        )

    def ask(self, question: str | Question) -> Answer:
        """Answer a `Question`, or one given as pasted text."""
        answer = self.trace(question).answer
        if answer.error:
            raise QuestionError(answer.error)
        return answer

    def trace(self, question: str | Question) -> Trace:
        """Answer a question, and keep every step, up to the one that failed if any did."""
        return self.answerer.trace(as_question(question))

    def evidence(self, question: Question) -> dict[str, Evidence]:
        """Each option's best evidence, with no language model."""
        return best_evidence(through([detect_type, retrieve], State(question=question), self.tools))

    def exam_evidence(
        self, exam: Exam, progress: Progress = silent
    ) -> dict[str, dict[str, Evidence]]:
        """`evidence` for each question, by its id."""
        questions = tracked(progress, "Finding evidence", exam.questions)
        return {question.id: self.evidence(question) for question in questions}

    def verify(self, *texts: str | Path, progress: Progress = silent) -> "Factuality":
        """Check each text's claims against the library. A `Path` is a file of one or more."""
        from potard.batch.verifying import read_texts, verify

        listed = (read_texts(text) if isinstance(text, Path) else [text] for text in texts)
        return verify(self.tools, [text for own in listed for text in own], progress)

    def verify_pairs(
        self, file: str | Path, *, limit: int | None = None, progress: Progress = silent
    ) -> "PairsReport":
        """Score the verifier on labelled pairs of a claim and its evidence."""
        from potard.batch.pair_scoring import read_pairs, score_pairs

        return score_pairs(self.tools, read_pairs(Path(file))[:limit], progress)

    def run_name(self, exam: str | Path | Exam, limit: int | None = None) -> str:
        """A folder name that is the same only for a run that this one would resume."""
        manifest = describe(self.answerer, _read(exam).first(limit))
        digest = fingerprint(manifest.model_dump_json(), 6)
        return f"{Path(manifest.exam).stem}-{self.settings.preset}-{digest}"

    def run(
        self,
        exam: str | Path | Exam,
        out: str | Path,
        *,
        limit: int | None = None,
        ray: str | None = None,
        progress: Progress = silent,
    ) -> Run:
        """Answer an exam into the folder `out`. The same call again resumes."""
        workers: Workers = in_this_process
        if ray:
            from potard.batch.cluster import on_ray

            workers = partial(on_ray, ray)
        run = Run(out)
        run_exam(self.answerer, _read(exam).first(limit), run, workers, progress)
        return run


def _read(exam: str | Path | Exam) -> Exam:
    return exam if isinstance(exam, Exam) else read_exam(exam)


def make_graph() -> Any:
    """The graph of the user's own settings, for `langgraph.json`."""
    return Potard().graph
