"""How a knowledge graph's answers look."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from rich.console import Group, RenderableType
from rich.table import Column, Table
from rich.text import Text

from potard.display.language import tr
from potard.display.text import bar, figure_view, lines, plain, triple_view
from potard.records import GraphAnswer, Interaction, Update

if TYPE_CHECKING:
    from potard.batch.kg_scoring import GraphReport

_VALUES_SHOWN = 20


def graph_answer_view(answer: GraphAnswer) -> Text:
    values = [
        Text.assemble(plain(value.text, "bold green"), plain(f"  {''.join(value.iris[:1])}", "dim"))
        for value in answer.values[:_VALUES_SHOWN]
    ]
    more = len(answer.values) - len(values)
    nothing = plain(tr("No answer. {}", answer.error or ""), "red")
    return lines(
        [
            *(values or [nothing]),
            Text(tr("And {} more.", more)) if more else None,
            plain(f"\n{answer.query}", "cyan") if answer.query else None,
            *map(triple_view, answer.triples),
            Text(tr("From the model's memory: nothing in the graph backs this."), "yellow")
            if answer.strategy == "recall"
            else None,
        ]
    )


def graph_update_view(update: Update) -> Iterator[Text]:
    for mention in update.mentions or ():
        yield Text.assemble(
            plain(f"“{mention.words}” → {mention.label} "), plain(mention.iri, "dim")
        )
    for query in update.queries or ():
        chance = (
            ""
            if query.chance is None
            else Text.assemble(bar(query.chance), f" {query.chance:4.0%} ")
        )
        yield Text.assemble(
            chance, plain(query.reading, "bold"), plain(f"\n{query.sparql}\n", "dim")
        )
    if update.found:
        yield graph_answer_view(update.found)


def graph_report_view(report: "GraphReport") -> RenderableType:
    columns = (Column(name, justify="right") for name in ("n", "Precision", "Recall", "F1"))
    table = Table("", *columns, box=None, pad_edge=False, collapse_padding=True)
    rows = {
        f"{kind} {name}": own for kind, by in report.by_type.items() for name, own in by.items()
    }
    for name, own in ({"all": report.overall} | rows).items():
        table.add_row(
            name, str(own.questions), *map(figure_view, (own.precision, own.recall, own.f1))
        )
    return Group(
        Text(f"{report.questions} questions: f1 {report.f1}", "bold"),
        table,
        f"With a result: {report.with_results}. Median seconds: {report.median_seconds}.",
        *(plain(f"{count} × {error}", "yellow") for error, count in report.errors.items()),
    )


def interactions_view(found: Sequence[Interaction]) -> Text:
    rows = (
        Text.assemble(
            triple_view((own.first, own.kind, own.second)),
            plain(f" {own.chance:.0%}\n  “{own.sentence}”", "dim"),
        )
        for own in found
    )
    return lines([*rows, Text(f"Interactions: {len(found)}.", "bold")])
