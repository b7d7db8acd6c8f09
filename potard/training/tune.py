"""Trying strategies on a keyed exam, to find the best one for each type."""

import logging
from collections.abc import Sequence

from pydantic import BaseModel

from potard.agent.answerer import Answerer
from potard.batch.report import Report, mark, report_on
from potard.batch.revisions import trained_models
from potard.batch.runner import answer_all
from potard.config import ENSEMBLE
from potard.errors import PotardError
from potard.exams.identity import origin
from potard.exams.question import Exam, QuestionType
from potard.progress import Progress

log = logging.getLogger(__name__)


class Tuned(BaseModel):
    metric: str
    best: dict[QuestionType, str]
    reports: dict[str, Report]


def tune(answerer: Answerer, exam: Exam, candidates: Sequence[str], progress: Progress) -> Tuned:
    """By default, every strategy that can run. On a tie, a type keeps the strategy that it has."""
    if not exam.keys:
        raise PotardError(f"There is no key to tune on in {exam.name}.")
    tools, panel = answerer.tools, answerer.panel
    runnable = [ENSEMBLE, *filter(panel.can_run, answerer.strategies.names)]
    variants = {
        name: answerer.variant(strategy=name, explain=False) for name in candidates or runnable
    }
    seen = {name for v in variants.values() for record in trained_models(v) for name in record.seen}
    questions = [q for q in exam.questions if q.id in exam.keys and origin(q) not in seen]
    if not questions:
        raise PotardError(f"A candidate was trained on all of {exam.name}. Tune on another exam.")
    if left_out := len(exam.keys) - len(questions):
        log.info("Left out: %d questions that a candidate was trained on.", left_out)
    exam = exam.only(questions)
    # A failure raises: counted as wrong, it would tune for whatever failed least.
    reports = {
        name: report_on(mark(exam, answer_all(variant, questions, f"Trying {name}", progress)))
        for name, variant in variants.items()
    }
    objective = tools.settings.objective
    metric = "emr" if objective == "paper" else objective.replace("-", "_")

    def merit(name: str, kind: QuestionType) -> tuple[float, bool]:
        is_current = name == tools.settings.strategy_for(kind)
        return getattr(reports[name].by_type[kind], metric), is_current

    kinds = next(iter(reports.values())).by_type
    best = {kind: max((merit(name, kind), name) for name in reports)[1] for kind in kinds}
    return Tuned(metric=metric, best=best, reports=reports)
