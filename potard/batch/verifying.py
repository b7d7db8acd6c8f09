"""Checking texts against the library, and a verifier against labelled pairs."""

import hashlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from more_itertools import chunked
from pydantic import BaseModel

from potard.documents.records import read_records
from potard.errors import PotardError
from potard.exams.identity import bare
from potard.exams.scoring import Figure, macro_f1
from potard.progress import Progress
from potard.records import Claim, Ruling
from potard.tools.classifier.classifier import likeliest
from potard.tools.indexing.readers import kind_of, read_sections
from potard.tools.toolbox import Toolbox
from potard.tools.verification.claims import atomic_claims
from potard.tools.verification.factscore import Factuality, Verified
from potard.tools.verification.verifier import Pair, check, ruling_named, verifier_name, weigh

MAX_CHARACTERS = 200_000
"""Of one text."""

_CLAIMS_A_SEARCH = 5
_PAIRS_A_CALL = 32
_PAIR_FIELDS = {
    "claim": ("hypothesis", "affirmation"),
    "evidence": ("premise", "passage"),
    "label": ("stance", "ruling"),
}
_TEXT_FIELDS = {"text": ("answer", "response", "output", "reponse")}


@dataclass(frozen=True)
class Labelled(Pair):
    ruling: Ruling

    @property
    def group(self) -> str:
        return hashlib.sha256(bare(self.claim).encode()).hexdigest()[:16]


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


def read_texts(path: Path) -> list[str]:
    """The answers that a table or a JSON file lists, or a document as one text."""
    if kind_of(path) in (".jsonl", ".json", ".csv", ".tsv"):
        return [str(record["text"]) for _, record in read_records(path, _TEXT_FIELDS)]
    return ["\n\n".join(section.text for section in read_sections(path))]


def verify(tools: Toolbox, texts: Sequence[str], progress: Progress) -> Factuality:
    if not tools.has_library:
        raise PotardError(
            "There is no library to check against. Add documents: potard index FOLDER"
        )
    if max(map(len, texts), default=0) > MAX_CHARACTERS:
        raise PotardError(f"A text is over {MAX_CHARACTERS:,} characters long. Split it.")
    verified = []
    for done, text in enumerate(texts):
        claims: list[Claim] = []
        for chunk in chunked(atomic_claims(text, tools), _CLAIMS_A_SEARCH):
            progress("Checking", done, len(texts))
            found = tools.search(chunk, tools.settings.retrieval.floor)
            claims += check(
                tools, [(claim, own.kept) for claim, own in zip(chunk, found, strict=True)]
            )
        verified.append(Verified(claims=claims))
    if not any(text.claims for text in verified):
        raise PotardError("The text holds no claim. Write it as sentences.")
    return Factuality.of(verified)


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
    for chunk in chunked(unseen, _PAIRS_A_CALL):
        progress("Checking", len(given), len(unseen))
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
