"""Scoring a verifier on labelled pairs of a claim and its evidence."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from pydantic import BaseModel

from potard.documents.records import read_records
from potard.errors import PotardError
from potard.exams.identity import bare
from potard.exams.scoring import Figure, macro_f1
from potard.hashing import fingerprint
from potard.progress import Progress, tracked_batches
from potard.records import Ruling
from potard.tools.classifier.classifier import likeliest
from potard.tools.toolbox import Toolbox
from potard.tools.verification.verifier import Pair, ruling_named, verifier_name, weigh

_PAIRS_A_CALL = 32
_PAIR_FIELDS = {
    "claim": ("hypothesis", "affirmation"),
    "evidence": ("premise", "passage"),
    "label": ("stance", "ruling"),
}


@dataclass(frozen=True)
class Labelled(Pair):
    ruling: Ruling

    @property
    def group(self) -> str:
        return fingerprint(bare(self.claim), 16)


class PairsReport(BaseModel):
    verifier: str
    pairs: int
    left_out: int
    """Pairs whose claim the verifier was trained on."""
    macro_f1: float
    accuracy: float
    intervals: dict[str, tuple[float, float]]
    confusion: dict[Ruling, dict[Ruling, int]]
    """By the file's label, then by the verifier's."""


def read_pairs(path: Path) -> list[Labelled]:
    pairs = []
    for place, record in read_records(path, _PAIR_FIELDS):
        if not (ruling := ruling_named(label := str(record["label"]))):
            raise PotardError(f'{place}: the label is "{label[:40]}". Use: {", ".join(Ruling)}.')
        pairs.append(Labelled(str(record["evidence"]), str(record["claim"]), ruling))
    return pairs


def score_pairs(tools: Toolbox, pairs: Sequence[Labelled], progress: Progress) -> PairsReport:
    name = verifier_name(tools)
    seen = record.seen if (record := tools.trained_as(name)) else set()
    if not (unseen := [pair for pair in pairs if pair.group not in seen]):
        raise PotardError("The verifier was trained on all these claims. Score it on others.")
    given: list[Ruling] = []
    for chunk in tracked_batches(progress, "Checking", unseen, _PAIRS_A_CALL):
        given += map(likeliest, weigh(tools, chunk))
    expected = [pair.ruling for pair in unseen]
    numbers = [[[*Ruling].index(ruling) + 1 for ruling in column] for column in (given, expected)]
    figures = {
        "macro_f1": Figure.of(lambda a, b: macro_f1(a.tolist(), b.tolist()), *numbers),
        "accuracy": Figure.mean([a == b for a, b in zip(given, expected, strict=True)]),
    }
    counts = Counter(zip(expected, given, strict=True))
    return PairsReport(
        verifier=name,
        pairs=len(unseen),
        left_out=len(pairs) - len(unseen),
        **{metric: figure.value for metric, figure in figures.items()},
        intervals={metric: (figure.low, figure.high) for metric, figure in figures.items()},
        confusion={label: {ruling: counts[label, ruling] for ruling in Ruling} for label in Ruling},
    )
