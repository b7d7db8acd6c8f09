"""Scoring the three stages of `dpo`: its base, the supervised adapter and the final one."""

import logging
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from more_itertools import flatten

from potard.exams.scoring import Figure
from potard.progress import tracked
from potard.tools.hub import model_in
from potard.tools.language.local import LocalModel
from potard.tools.toolbox import Toolbox
from potard.tools.verification.factscore import Factuality, Verified
from potard.tools.verification.verifier import verifier_name
from potard.training.finetune.estimators import Bench, Topic, verified
from potard.training.finetune.job import Figures, Job

log = logging.getLogger(__name__)

SUPERVISED = "supervised"
_SAMPLES = 2


def supervised_model(tools: Toolbox, folder: Path, revision: str) -> LocalModel:
    files = model_in(folder, SUPERVISED, f"{revision}-{SUPERVISED}")
    return LocalModel(files, tools.settings, tools.home.cache)


def stages(tools: Toolbox) -> dict[str, LocalModel]:
    record = tools.trained["dpo"]
    base, final = (
        LocalModel(tools.locate(name), tools.settings, tools.home.cache)
        for name in (record.recipe.base, record.kind)
    )
    supervised = supervised_model(tools, tools.trained.files(record) / SUPERVISED, record.revision)
    return {"base": base, SUPERVISED: supervised, "dpo": final}


def score_stages(job: Job, topics: Sequence[Topic]) -> Figures:
    """By the default verifier, so that naming another for the pairs makes this a fair test."""
    tools = job.tools.variant(verifier=None)
    if job.variant == "references" and verifier_name(tools) == verifier_name(job.tools):
        log.warning(
            "One verifier makes the pairs and the score, which flatters it. See --verifier."
        )
    figures: Figures = {}
    tallies = {}
    for name, model in stages(tools).items():
        answers, by_topic = [], []
        for done, topic in enumerate(tracked(job.progress, f"Answering: {name}", topics)):
            own = Bench(model, tools, _SAMPLES, done).answers(topic)
            answers += own
            by_topic.append([verified(tools, topic, answer) for answer in own])
        measures = _measures(answers, list(flatten(by_topic)))
        figures |= {f"{name}: {measure}": figure for measure, figure in measures.items() if figure}
        tallies[name] = [*map(_tally, by_topic)]
    gain = Figure.of(lambda a, b: _mean(a) - _mean(b), tallies["dpo"], tallies[SUPERVISED])
    return figures | {"dpo less supervised": gain}


def _measures(answers: list[str], texts: list[Verified]) -> dict[str, Figure | None]:
    if not answers:
        return {}
    report = Factuality.of(texts)
    return {
        "factscore": report.factscore,
        "factscore within the cut-off": report.factscore_within_cut_off,
        "unverifiable": report.unverifiable,
        "words": Figure.of(lambda words: float(words.mean()), [len(a.split()) for a in answers]),
    }


def _tally(texts: list[Verified]) -> tuple[float, int]:
    """The sum and the count of a topic's scores, which are resampled together."""
    scores = [text.factscore for text in texts if text.factscore is not None]
    return sum(scores), len(scores)


def _mean(tallies: Any) -> float:
    return float(tallies[:, 0].sum() / (tallies[:, 1].sum() or 1))
