"""FactScore: the share of the checkable claims that the evidence supports."""

from collections.abc import Sequence
from statistics import mean, pstdev
from typing import Self

from pydantic import BaseModel, computed_field

from potard.exams.scoring import Figure, percent
from potard.records import Claim, Ruling


class Verified(BaseModel):
    """One text. Its shares are percentages."""

    claims: list[Claim]

    @computed_field  # type: ignore[prop-decorator]
    @property
    def factscore(self) -> float | None:
        """Undefined if no claim is either supported or refuted."""
        ruled = [
            c.ruling == Ruling.SUPPORTED for c in self.claims if c.ruling != Ruling.UNVERIFIABLE
        ]
        return percent(ruled) if ruled else None

    @computed_field  # type: ignore[prop-decorator]
    @property
    def unverifiable(self) -> float:
        return percent([claim.ruling == Ruling.UNVERIFIABLE for claim in self.claims] or [True])


class Factuality(BaseModel):
    """Several texts."""

    texts: list[Verified]
    factscore: Figure | None
    """The mean over the texts for which it is defined."""
    unverifiable: Figure
    cut_off: float
    """The mean share of unverifiable claims, plus one standard deviation."""
    factscore_within_cut_off: Figure | None

    @classmethod
    def of(cls, texts: Sequence[Verified]) -> Self:
        shares = [text.unverifiable for text in texts]
        cut_off = round(mean(shares) + pstdev(shares), 2)
        return cls(
            texts=list(texts),
            factscore=_mean_score(texts),
            unverifiable=Figure.mean([share / 100 for share in shares]),
            cut_off=cut_off,
            factscore_within_cut_off=_mean_score([t for t in texts if t.unverifiable <= cut_off]),
        )


def _mean_score(texts: Sequence[Verified]) -> Figure | None:
    scores = [text.factscore / 100 for text in texts if text.factscore is not None]
    return Figure.mean(scores) if scores else None
