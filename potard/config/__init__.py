"""Settings: a preset, then the user's config file, then flags, each overriding the last."""

from potard.config.layers import load_settings, override, presets, save_config
from potard.config.settings import ENSEMBLE, RetrievalSettings, Settings

__all__ = [
    "ENSEMBLE",
    "RetrievalSettings",
    "Settings",
    "load_settings",
    "override",
    "presets",
    "save_config",
]
