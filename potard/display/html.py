"""A run as one self-contained HTML page."""

from pathlib import Path
from statistics import mean

from jinja2 import Environment

from potard.batch.report import Marked, mark, report_on
from potard.display.answers import citation_view, outcome_view, place, titled
from potard.display.reports import METRIC_NAMES
from potard.display.text import harmless
from potard.stores.runs import Run

_BINS = 5


def write_html(run: Run, limit: int | None = None) -> str:
    """It names files without their folders, and holds no script."""
    exam = run.exam().first(limit)
    answers = run.answers()
    marked = mark(exam, answers)
    environment = Environment(autoescape=True, trim_blocks=True, lstrip_blocks=True)
    template = environment.from_string(Path(__file__).with_name("report.html").read_text("utf-8"))
    page = template.render(
        exam=exam,
        answers=answers,
        settings=run.manifest.settings,
        report=report_on(marked) if marked else None,
        reliability=_reliability(marked),
        metrics=METRIC_NAMES,
        place=place,
        titled=titled,
        outcome=lambda answer, key: outcome_view(answer, key).plain,
        citation=lambda cited: citation_view(cited).plain,
    )
    return harmless(page)


def _reliability(marked: list[Marked]) -> list[tuple[float, float, int]]:
    """For each band of confidence: the mean confidence, the share exactly right, and the count."""
    bands: dict[int, list[tuple[float, float]]] = {}
    for m in marked:
        if m.answer and (confidence := m.answer.confidence) is not None:
            bands.setdefault(min(int(confidence * _BINS), _BINS - 1), []).append(
                (confidence, m.mark("emr"))
            )
    return [
        (mean(said for said, _ in band), mean(right for _, right in band), len(band))
        for _, band in sorted(bands.items())
    ]
