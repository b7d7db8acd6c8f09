"""How checked texts look."""

from typing import TYPE_CHECKING

from rich.console import Group, RenderableType
from rich.table import Column, Table
from rich.text import Text

from potard.display.answers import claim_view, evidence_view
from potard.display.text import figure_view, lines, plain
from potard.records import Ruling

if TYPE_CHECKING:
    from potard.batch.pair_scoring import PairsReport
    from potard.tools.verification.factscore import Factuality

_UNDEFINED = "undefined, since no claim is supported or refuted"


def factuality_view(checked: "Factuality") -> Text:
    rows = []
    for text in checked.texts:
        for claim in text.claims:
            rows.append(claim_view(claim))
            if claim.evidence:
                rows.append(Text("  ") + evidence_view(claim.evidence, claim.text))
        score = _UNDEFINED if text.factscore is None else f"{text.factscore:.0f}%"
        rows.append(Text(f"FactScore: {score}. Unverifiable: {text.unverifiable:.0f}%.\n", "bold"))
    means = {
        f"Mean FactScore of {len(checked.texts)} texts": checked.factscore,
        f"Without those over {checked.cut_off:.0f}% unverifiable": checked.factscore_within_cut_off,
    }
    for name, figure in means.items() if checked.texts[1:] else ():
        rows.append(Text.assemble(f"{name}:", figure_view(figure) if figure else f" {_UNDEFINED}"))
    return lines(rows)


def pairs_view(report: "PairsReport") -> RenderableType:
    table = Table(
        "Label \\ verifier", *(Column(r, justify="right") for r in Ruling), box=None, pad_edge=False
    )
    for label, counts in report.confusion.items():
        table.add_row(label, *map(str, counts.values()))
    figures = (
        Text.assemble(name, figure_view((getattr(report, name), *bounds)))
        for name, bounds in report.intervals.items()
    )
    heading = f"{report.verifier} on {report.pairs} pairs."
    if report.left_out:
        heading += f" Left out, as it was trained on their claims: {report.left_out}."
    return Group(plain(heading, "bold"), *figures, table)
