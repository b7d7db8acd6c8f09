"""Settings: a preset, then the user's config file, then flags, each overriding the last."""

from potard.config.layers import load_settings, presets, save_config
from potard.config.settings import RetrievalSettings, ServerSettings, Settings

__all__ = [
    "RetrievalSettings",
    "ServerSettings",
    "Settings",
    "load_settings",
    "presets",
    "save_config",
]
