"""Answering an exam into a run folder."""

import logging
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed

from potard.agent.answerer import Answerer
from potard.batch.revisions import code_revisions, find_revisions, trained_models
from potard.errors import QuestionError
from potard.exams.identity import origin
from potard.exams.question import Exam, Question
from potard.progress import Progress
from potard.records import Answer, Trace
from potard.stores.runs import Manifest, Run

log = logging.getLogger(__name__)

Workers = Callable[[Answerer, Sequence[Question]], Iterator[Trace]]
"""Yields each question's trace as it finishes, in any order."""

_FAILURES_NAMED = 5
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


def answer_all(
    answerer: Answerer, questions: Sequence[Question], task: str, progress: Progress
) -> dict[str, Answer]:
    """With no run to record a failure in, the first one raises."""
    answers: dict[str, Answer] = {}
    for trace in in_this_process(answerer, questions):
        if trace.answer.error:
            raise QuestionError(f"{task}, question {trace.question.id}: {trace.answer.error}")
        answers[trace.question.id] = trace.answer
        progress(task, len(answers), len(questions))
    return answers


def describe(answerer: Answerer, exam: Exam) -> Manifest:
    revisions, notes = find_revisions(answerer)
    return Manifest(
        exam=exam.name,
        exam_sha256=exam.digest(),
        settings=answerer.tools.settings.model_dump(mode="json", exclude=_PACING),  # type: ignore[arg-type]
        revisions=revisions,
        notes=notes,
        code=code_revisions(answerer),
    )


def run_exam(
    answerer: Answerer, exam: Exam, run: Run, workers: Workers, progress: Progress
) -> None:
    """Answer the questions that the run lacks or that failed, saving each as it finishes."""
    with run.writing(exam, describe(answerer, exam)):
        _warn_of_training_questions(answerer, exam)
        settled = {name for name, answer in run.answers().items() if answer.status != "failed"}
        if settled:
            log.info("Already answered in %s: %d.", run.folder, len(settled))
        failures = 0
        if pending := [question for question in exam.questions if question.id not in settled]:
            progress("Answering", len(settled), len(exam.questions))
            for done, trace in enumerate(workers(answerer, pending), len(settled) + 1):
                run.add(trace)
                if trace.answer.error and (failures := failures + 1) <= _FAILURES_NAMED:
                    log.warning("Question %s failed: %s", trace.question.id, trace.answer.error)
                progress("Answering", done, len(exam.questions))
        if failures > _FAILURES_NAMED:
            log.warning("And %d more failed.", failures - _FAILURES_NAMED)


def _warn_of_training_questions(answerer: Answerer, exam: Exam) -> None:
    for record in trained_models(answerer):
        if seen := sum(origin(question) in record.seen for question in exam.questions):
            log.warning(
                "%s was trained on %d of these questions, which flatters the score.",
                record.kind,
                seen,
            )
