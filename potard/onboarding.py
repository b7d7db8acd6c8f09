"""A new user's first steps: a preset, the public pharmacy material, and the sample exam."""

import logging
from typing import TYPE_CHECKING, Any

from potard.config import Settings, load_settings, save_config
from potard.errors import PotardError
from potard.home import Home
from potard.progress import Progress, silent
from potard.tools.toolbox import Toolbox

if TYPE_CHECKING:
    from potard.training.learn import Learned

log = logging.getLogger(__name__)


def set_up(home: Home, preset: str | None, progress: Progress = silent) -> Toolbox:
    """Download and convert a preset's models, and only then make it the default."""
    settings = load_settings(home, flags={"preset": preset} if preset else {})
    tools = Toolbox(settings, home)
    progress("Getting the models", 0, 2)
    _ = tools.embedder_placement
    if tools.has_model:
        progress("Getting the models", 1, 2)
        _ = tools.model
    progress("Saving", 0, 0)
    save_config(home.config, {"preset": settings.preset})
    return tools


def add_pharmacy(
    tools: Toolbox, wiki: str | None, limit: int | None, progress: Progress = silent
) -> "Learned":
    """Index Wikipedia's pharmacy and medicine, then learn FrenchMedMCQA train. It resumes."""
    from potard.api import Potard
    from potard.stores import datasets, wikipedia

    home, exam = tools.home, datasets.DATA_SETS["frenchmedmcqa"]
    log.info("Credits: %s; %s.", exam.credit, wikipedia.CREDIT)
    tools.vectors.check()
    (train,) = datasets.fetch(exam, home.data / "frenchmedmcqa", "train.json")
    articles = wikipedia.download(
        wiki or wikipedia.FRENCH_WIKIPEDIA,
        wikipedia.PHARMACY,
        home.data / "wikipedia",
        limit=limit,
        progress=progress,
    )
    potard = Potard(home=home)
    potard.tools.reuse(tools)
    if errors := potard.index(articles, progress=progress).errors:
        raise PotardError(errors[0])
    return potard.learn(train, progress=progress)


def for_sample(settings: Settings) -> dict[str, Any]:
    """The user's settings, for a library of the sample's own."""
    values = settings.model_dump()
    values["retrieval"]["chroma"] = None
    return values
