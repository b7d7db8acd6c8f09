"""Potard answers multiple-choice exam questions with local models and your own documents."""

import os
from importlib import import_module
from typing import TYPE_CHECKING

# These libraries report usage by default, and read the switches when they are imported.
os.environ.update(
    HAYSTACK_TELEMETRY_ENABLED="false",
    HF_HUB_DISABLE_TELEMETRY="1",
    ORT_DISABLE_TELEMETRY="1",
    RAY_USAGE_STATS_ENABLED="0",
)
# After each product, NumPy's threads would spin for milliseconds on the cores that a model needs.
os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "4")

if TYPE_CHECKING:
    from potard.agent.state import State as State
    from potard.agent.strategy import Strategy as Strategy
    from potard.api import Potard as Potard
    from potard.batch.compare import compare as compare
    from potard.batch.report import score as score
    from potard.errors import PotardError as PotardError
    from potard.exams.check import check as check
    from potard.exams.formats import read_exam as read_exam
    from potard.exams.question import Question as Question
    from potard.prompts import Template as Template
    from potard.records import Scores as Scores
    from potard.stores.runs import Run as Run
    from potard.tools.judge import judge as judge
    from potard.tools.language.recorded import Request as Request
    from potard.tools.toolbox import Toolbox as Toolbox

# Imported on first use, so that `potard --help` loads none of the heavy libraries.
_MODULES = {
    "Potard": "api",
    "PotardError": "errors",
    "Question": "exams.question",
    "Request": "tools.language.recorded",
    "Run": "stores.runs",
    "Scores": "records",
    "State": "agent.state",
    "Strategy": "agent.strategy",
    "Template": "prompts",
    "Toolbox": "tools.toolbox",
    "check": "exams.check",
    "compare": "batch.compare",
    "judge": "tools.judge",
    "read_exam": "exams.formats",
    "score": "batch.report",
}


def __dir__() -> list[str]:
    return sorted(_MODULES)


def __getattr__(name: str) -> object:
    if name not in _MODULES:
        raise AttributeError(f"module 'potard' has no attribute '{name}'")
    return getattr(import_module(f"potard.{_MODULES[name]}"), name)
