"""The strategies that vote on a question, and the weights that they vote with."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from potard.agent.strategy import Strategies
from potard.config import ENSEMBLE, Kind
from potard.errors import PotardError
from potard.exams.question import QuestionType
from potard.records import Detection
from potard.stores.precedents import Fit
from potard.stores.trained import TrainedModel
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
        if name == ENSEMBLE and not self.tools.has_model:
            names = [name for name in names if not self.strategies[name].uses_model]
            if not names:
                raise PotardError("Every member of the ensemble needs a language model.")
        cheap = self.cheap(names)
        return cheap + [name for name in names if name not in cheap]

    def cheap(self, members: Sequence[str]) -> list[str]:
        """Those that call no model."""
        return [
            name
            for name in members
            if not self.strategies[name].uses_model and not self._own_model(name)
        ]

    def can_run(self, member: str) -> bool:
        strategy = self.strategies[member]
        if strategy.uses_model and not self.tools.has_model:
            return False
        if not (own := self._own_model(member)):
            return True
        record = self.tools.trained.find(own)
        return record is not None and strategy.suits(record)

    def trained(self, members: Iterable[str]) -> list[TrainedModel]:
        """The trained models that the members use. It raises if one is not trained yet."""
        tools, records = self.tools, {}
        for name in members:
            if own := self._own_model(name):
                records[own] = tools.trained[own]
            if self.strategies[name].uses_model and (
                model := tools.trained_as(tools.settings.model)
            ):
                records[model.kind] = model
        return [records[kind] for kind in sorted(records)]

    def seen(self, members: Iterable[str]) -> set[str]:
        """The origins of the questions that any of the members was trained on."""
        return set().union(*(record.seen for record in self.trained(members)))

    def _own_model(self, member: str) -> Kind | None:
        return self.strategies[member].trained(self.tools.settings)

    def fit_name(self, members: Sequence[str], language: str) -> str:
        """Names all that a fit's weights hold for."""
        tools = self.tools
        library = "library" if tools.has_library else "no library"
        if tools.has_facts:
            library += ", graph"
        uses_model = any(self.strategies[name].uses_model for name in members)
        model = (
            [tools.model.model.revision, f"prompts {tools.prompts.revision}"] if uses_model else []
        )
        trained = (f"{record.kind} {record.revision[:8]}" for record in self.trained(members))
        return "; ".join([language, "+".join(sorted(members)), library, *model, *trained])

    def defaults(self, members: Sequence[str]) -> dict[str, float]:
        weights: dict[str, float] = {}
        for name in members:
            weights |= default_weights(name, self.strategies[name].weight if members[1:] else 1)
        return weights

    def fit(self, detected: Detection) -> Fit:
        """The members' own fit; else their defaults, with the fit of the cheap ones."""
        members = self.members(detected.type)
        fits = self.tools.precedents.fits()
        if own := fits.get(self.fit_name(members, detected.language)):
            return own
        weights = self.defaults(members)
        cheap = self.cheap(members)
        for count in range(len(cheap), 0, -1):
            if partial := fits.get(self.fit_name(cheap[:count], detected.language)):
                return Fit(weights=weights | partial.weights)
        return Fit(weights=weights)
