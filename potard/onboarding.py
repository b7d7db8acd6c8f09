"""A new user's first steps: choosing a preset, and the sample exam."""

from typing import Any

from potard.config import Settings, load_settings, save_config
from potard.home import Home
from potard.progress import Progress, silent
from potard.tools.toolbox import Toolbox


def set_up(home: Home, preset: str | None, progress: Progress = silent) -> Toolbox:
    """Download and convert a preset's models, and only then make it the default."""
    settings = load_settings(home, flags={"preset": preset} if preset else {})
    tools = Toolbox(settings, home)
    for done, tool in enumerate(["embedder_placement", "model"][: 1 + tools.has_model]):
        progress("Getting the models", done, 1 + tools.has_model)
        getattr(tools, tool)
    progress("Saving", 0, 0)
    save_config(home.config, {"preset": settings.preset})
    return tools


def for_sample(settings: Settings) -> dict[str, Any]:
    """The user's settings, for a library of the sample's own."""
    values = settings.model_dump()
    values["retrieval"]["chroma"] = None
    return values
