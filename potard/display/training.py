"""How the outcomes of `learn`, `tune` and `train` look."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from rich.console import Group, RenderableType
from rich.table import Column, Table

from potard.display.reports import METRIC_NAMES, by_type_rows, marks_table
from potard.display.text import figure_view, plain
from potard.exams.scoring import Figure

if TYPE_CHECKING:
    from potard.stores.trained import TrainedModel
    from potard.training.learn import Learned
    from potard.training.tune import Tuned


def learned_view(learned: "Learned") -> RenderableType:
    parts: list[RenderableType] = [
        f"Precedents: {learned.precedents}, of which {learned.changed} new or changed. "
        f"Questions with no key: {learned.unkeyed}. Model calls: {learned.model_calls}.\n"
    ]
    for name, report in learned.cross_validated.items():
        parts.append(plain(f"Cross-validated: {name}", "bold"))
        parts.append(marks_table([{"all": report}, by_type_rows(report)]))
    return Group(*parts)


def tuned_view(tuned: "Tuned") -> RenderableType:
    parts: list[RenderableType] = []
    for kind, best in tuned.best.items():
        parts.append(plain(f"{kind}: {best} has the best {METRIC_NAMES[tuned.metric]}", "bold"))
        parts.append(marks_table([{name: r.by_type[kind] for name, r in tuned.reports.items()}]))
    return Group(*parts)


def trained_view(record: "TrainedModel") -> RenderableType:
    counts = ", ".join(f"{name} {count}" for name, count in record.counts.items())
    parts: list[RenderableType] = [
        plain(f"{record.kind}, in {record.seconds:.0f} s. Items: {counts}.", "bold")
    ]
    for name, stage in record.stages.items():
        losses = " → ".join(f"{loss:.3f}" for _, loss in stage.losses)
        parts.append(plain(f"{name}: {stage.examples} examples, validation loss {losses}"))
    return Group(*parts, _figures_table(record.scores))


def _figures_table(sections: Mapping[str, Mapping[str, Figure]]) -> Table:
    table = Table.grid(Column(), Column(), Column(justify="right"), padding=(0, 1))
    for section, figures in sections.items():
        for rank, (name, figure) in enumerate(figures.items()):
            table.add_row(plain("" if rank else section, "bold"), plain(name), figure_view(figure))
    return table
