"""Ruling on a claim, given evidence: by an entailment encoder, or by a language model."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from operator import itemgetter

from potard.errors import PotardError
from potard.records import Claim, Evidence, Ruling
from potard.terms import terms
from potard.tools.classifier.classifier import likeliest
from potard.tools.classifier.reading import Reading
from potard.tools.language.recorded import Request
from potard.tools.toolbox import Toolbox

LANGUAGE_MODEL = "model"
Rulings = dict[Ruling, float]

_NAMES = {
    Ruling.UNVERIFIABLE: (
        "neutral",
        "not",
        "nei",
        "irrelevant",
        "partial",
        "unknown",
        "unsupported",
    ),
    Ruling.SUPPORTED: ("entail", "support", "completely-support", "true"),
    Ruling.REFUTED: ("contradict", "refut", "completely-refut", "false"),
}
_UNRELATED: Rulings = {Ruling.SUPPORTED: 0, Ruling.REFUTED: 0, Ruling.UNVERIFIABLE: 1}
_TITLE_CHARACTERS = 80


@dataclass(frozen=True)
class Pair:
    evidence: str
    claim: str

    @property
    def reading(self) -> Reading:
        return Reading(self.evidence, self.claim)

    @property
    def coverage(self) -> float:
        """The share of the claim's terms that the evidence holds."""
        wanted = set(terms(self.claim))
        return len(wanted.intersection(terms(self.evidence))) / (len(wanted) or 1)


def ruling_named(label: str) -> Ruling | None:
    """The ruling that a data set's or a model's label stands for."""
    return next(
        (ruling for ruling, names in _NAMES.items() if label.strip().lower().startswith(names)),
        None,
    )


def verifier_name(tools: Toolbox) -> str:
    """The setting; or else the trained verifier; or else the encoder that it would start from."""
    default = (
        "verifier" if tools.trained.find("verifier") else tools.settings.training["verifier"].base
    )
    return tools.settings.verifier or default


def weigh(tools: Toolbox, pairs: Sequence[Pair]) -> list[Rulings]:
    # Evidence that shares no word with a claim is not about it, whatever a model believes.
    related = [pair for pair in pairs if pair.coverage]
    name = verifier_name(tools)
    ask = _by_language_model if name == LANGUAGE_MODEL else _by_encoder
    weighed = dict(zip(related, ask(tools, related) if related else [], strict=True))
    return [weighed.get(pair, _UNRELATED) for pair in pairs]


def check(
    tools: Toolbox, asked: Sequence[tuple[str, Sequence[Evidence]]], coverage: float = 0.5
) -> list[Claim]:
    """Each claim gets the ruling of its most decisive evidence.

    A search always finds something, often a sentence that only names the claim's subject, and
    verifiers take that for support. So evidence must have this `coverage` of a claim, and more
    to support it.
    """
    pairs = {
        (text, found): pair
        for text, evidence in asked
        for found in evidence
        if (pair := Pair(_premise(found), text)).coverage >= coverage
    }
    decisive: dict[str, list[tuple[float, Claim]]] = defaultdict(list)
    weighed = weigh(tools, list(pairs.values()))
    for ((text, found), pair), rulings in zip(pairs.items(), weighed, strict=True):
        ruling = likeliest(rulings)
        if ruling == Ruling.REFUTED or (ruling == Ruling.SUPPORTED and pair.coverage > coverage):
            decisive[text].append(
                (rulings[ruling], Claim(text=text, ruling=ruling, evidence=found))
            )
    return [
        max(decisive[text], key=itemgetter(0))[1]
        if decisive[text]
        else Claim(text=text, ruling=Ruling.UNVERIFIABLE)
        for text, _ in asked
    ]


def _premise(evidence: Evidence) -> str:
    """A sentence often leaves its subject to its title."""
    title = evidence.title[-_TITLE_CHARACTERS:]
    return f"{title}: {evidence.text}" if title else evidence.text


def _by_encoder(tools: Toolbox, pairs: Sequence[Pair]) -> list[Rulings]:
    name = verifier_name(tools)
    labels = tools.locate(name).labels
    rulings = {label: ruling for label in labels if (ruling := ruling_named(label))}
    if set(rulings.values()) != set(Ruling):
        raise PotardError(
            f"{name} is no entailment model with three labels. "
            f"Tune it first: potard train verifier PAIRS --model {name}"
        )
    found = tools.classifier(name).classify([pair.reading for pair in pairs])
    return [{ruling: chances[label] for label, ruling in rulings.items()} for chances in found]


def _by_language_model(tools: Toolbox, pairs: Sequence[Pair]) -> list[Rulings]:
    """Two questions on the passage. Asked if a claim is true, a model answers from memory."""
    template = tools.prompts["claims/verify"]
    yes, no = template.labels
    requests = [
        Request(template, {"passage": pair.evidence, "claim": pair.claim, "verb": verb})
        for pair in pairs
        for verb in ("state", "contradict")
    ]
    chances = [
        read[yes] / (read[yes] + read[no] or 1) for read in tools.model.score(requests, (yes, no))
    ]
    return [
        {
            Ruling.SUPPORTED: stated * (1 - denied),
            Ruling.REFUTED: denied * (1 - stated),
            Ruling.UNVERIFIABLE: stated * denied + (1 - stated) * (1 - denied),
        }
        for stated, denied in zip(chances[::2], chances[1::2], strict=True)
    ]
