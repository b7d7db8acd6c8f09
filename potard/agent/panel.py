"""The strategies that vote on a question, and the weights that they vote with."""

from collections.abc import Sequence
from dataclasses import dataclass

from potard.agent.strategy import Strategies
from potard.config import ENSEMBLE
from potard.errors import PotardError
from potard.exams.question import QuestionType
from potard.records import Detection
from potard.stores.precedents import Fit
from potard.tools.ensemble import default_weights
from potard.tools.toolbox import Toolbox


@dataclass(frozen=True)
class Panel:
    tools: Toolbox
    strategies: Strategies

    def members(self, kind: QuestionType) -> list[str]:
        """The type's strategy, or the ensemble's members that can run, the costly ones last."""
        settings = self.tools.settings
        name = settings.strategy_for(kind)
        names = list(dict.fromkeys(settings.ensemble.members)) if name == ENSEMBLE else [name]
        cheap = self.cheap(names)
        if name == ENSEMBLE and not self.tools.has_model:
            if not cheap:
                raise PotardError("Every member of the ensemble needs a language model.")
            return cheap
        return cheap + [name for name in names if name not in cheap]

    def cheap(self, members: Sequence[str]) -> list[str]:
        return [name for name in members if not self.strategies[name].uses_model]

    def fit_name(self, members: Sequence[str], language: str) -> str:
        """Names all that a fit's weights hold for."""
        tools = self.tools
        library = "library" if tools.has_evidence else "no library"
        uses_model = len(self.cheap(members)) < len(members)
        model = (
            [tools.model.model.revision, f"prompts {tools.prompts.revision}"] if uses_model else []
        )
        return "; ".join([language, "+".join(sorted(members)), library, *model])

    def defaults(self, members: Sequence[str]) -> dict[str, float]:
        weights: dict[str, float] = {}
        for name in members:
            weights |= default_weights(name, self.strategies[name].weight if members[1:] else 1)
        return weights

    def fit(self, detected: Detection) -> Fit:
        """The members' own fit; else their defaults, with the fit of the cheap ones."""
        members, fits = self.members(detected.type), self.tools.precedents.fits()
        if own := fits.get(self.fit_name(members, detected.language)):
            return own
        weights = self.defaults(members)
        cheap = self.cheap(members)
        for count in range(len(cheap), 0, -1):
            if partial := fits.get(self.fit_name(cheap[:count], detected.language)):
                return Fit(weights=weights | partial.weights)
        return Fit(weights=weights)
