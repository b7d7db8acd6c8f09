"""Correcting a trace, so that the graph can go on from the correction."""

from collections.abc import Sequence
from dataclasses import dataclass

from potard.exams.question import QuestionType
from potard.records import Dropped, Retrieval, Step, Update

_BY_THE_USER = "set by you"
_SHARED_NODES = ("detect_type", "retrieve")


@dataclass(frozen=True)
class Correction:
    type: QuestionType | None = None
    passage: int | None = None
    """A passage whose evidence is to be dropped."""
    strategy: str | None = None

    def apply(self, steps: Sequence[Step]) -> list[Step]:
        """The steps that still hold, corrected. What depended on a correction is run again."""
        if self.type and (detection := steps[0].update.detection):
            # The topic is unchanged, but the relevance floor may differ by type.
            changes = {
                "type": self.type,
                "one_answer": float(self.type.single),
                "reason": _BY_THE_USER,
            }
            return [_with(steps[0], Update(detection=detection.model_copy(update=changes)))]
        if self.passage is not None and steps[1:]:
            retrievals = steps[1].update.retrievals or {}
            kept = {label: self._without(found) for label, found in retrievals.items()}
            return [steps[0], _with(steps[1], Update(retrievals=kept))]
        return [step for step in steps if step.node in _SHARED_NODES]

    def _without(self, retrieval: Retrieval) -> Retrieval:
        # Its other sentences go too: `support` reads the dropped ones that were merely weak.
        gone = [e for e in retrieval.kept if e.passage == self.passage]
        return Retrieval(
            query=retrieval.query,
            kept=[evidence for evidence in retrieval.kept if evidence not in gone],
            dropped=[
                *(
                    Dropped(evidence=e.model_copy(update={"relevance": 0}), reason=_BY_THE_USER)
                    for e in gone
                ),
                *(d for d in retrieval.dropped if d.evidence.passage != self.passage),
            ],
        )


def _with(step: Step, update: Update) -> Step:
    return Step(node=step.node, seconds=0, update=update)
