"""What a strategy is, and finding one by name."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from potard.agent.state import State
from potard.config import ENSEMBLE, Kind, Settings, installed_strategies
from potard.errors import PotardError
from potard.records import Scores
from potard.stores.trained import TrainedModel
from potard.tools.toolbox import Toolbox


@dataclass(frozen=True)
class Strategy:
    """Scores every option of a question. Only `aggregate` turns scores into a choice."""

    score: Callable[[State, Toolbox], Scores]
    uses_model: bool = True
    uses_rewrites: bool = False
    """Whether `reformulate` must run first."""
    weight: float = 1.0
    """Its say in an ensemble that has not been fitted."""
    trained: Callable[[Settings], Kind | None] = lambda _: None
    """The name of the trained model that it uses."""
    suits: Callable[[TrainedModel], bool] = lambda _: True
    """Whether that model was trained in a way that it can use."""


class Strategies:
    """The installed strategies, Potard's own included, and those given from Python."""

    def __init__(self, given: Mapping[str, Strategy] | None = None) -> None:
        self.given = dict(given or {})
        self._installed = installed_strategies()
        self.names = sorted(self._installed.keys() | self.given.keys())

    def __getitem__(self, name: str) -> Strategy:
        if name not in self.names:
            raise PotardError(
                f'There is no strategy "{name}". Choose from: {", ".join([ENSEMBLE, *self.names])}.'
            )
        try:
            strategy = self.given.get(name) or self._installed[name].load()
        except (ImportError, AttributeError) as error:
            raise PotardError(f'The strategy "{name}" cannot be loaded: {error}.') from error
        if not isinstance(strategy, Strategy):
            raise PotardError(f'"{name}" is not a strategy. Wrap its function in potard.Strategy.')
        return strategy
