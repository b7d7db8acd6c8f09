"""Answering an exam into a run folder."""

import logging
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed

from potard.agent.answerer import Answerer
from potard.batch.revisions import find_revisions, trained_models
from potard.exams.identity import origin
from potard.exams.question import Exam, Question
from potard.progress import Progress
from potard.records import Trace
from potard.stores.runs import Manifest, Run

log = logging.getLogger(__name__)

Workers = Callable[[Answerer, Sequence[Question]], Iterator[Trace]]
"""Yields each question's trace as it finishes, in any order."""

# These do not change what answers are, so a run may resume with others.
_PACING = {
    "cache": True,
    "threads": True,
    "language": True,
    "training": True,
    "kg": True,
    "ensemble": {"budget"},
    "server": {"concurrency", "timeout", "retries"},
}


def in_this_process(answerer: Answerer, questions: Sequence[Question]) -> Iterator[Trace]:
    server = answerer.tools.settings.server
    if not server.url:  # A local model already uses every core.
        yield from map(answerer.trace, questions)
        return
    pool = ThreadPoolExecutor(server.concurrency)
    try:
        for future in as_completed(pool.submit(answerer.trace, question) for question in questions):
            yield future.result()
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def describe(answerer: Answerer, exam: Exam) -> Manifest:
    revisions, notes = find_revisions(answerer)
    return Manifest(
        exam=exam.name,
        exam_sha256=exam.digest(),
        settings=answerer.tools.settings.model_dump(mode="json", exclude=_PACING),  # type: ignore[arg-type]
        revisions=revisions,
        notes=notes,
    )


def run_exam(
    answerer: Answerer, exam: Exam, run: Run, workers: Workers, progress: Progress
) -> None:
    """Answer the questions that the run lacks or that failed, saving each as it finishes."""
    with run.writing(exam, describe(answerer, exam)):
        _warn_of_training_questions(answerer, exam)
        settled = {name for name, answer in run.answers().items() if answer.status != "failed"}
        if pending := [question for question in exam.questions if question.id not in settled]:
            progress("Answering", len(settled), len(exam.questions))
            for done, trace in enumerate(workers(answerer, pending), len(settled) + 1):
                run.add(trace)
                progress("Answering", done, len(exam.questions))


def _warn_of_training_questions(answerer: Answerer, exam: Exam) -> None:
    for record in trained_models(answerer):
        if seen := sum(origin(question) in record.seen for question in exam.questions):
            log.warning(
                "%s was trained on %d of these questions, which flatters the score.",
                record.kind,
                seen,
            )
