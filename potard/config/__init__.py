"""Settings: a preset, then the user's config file, then flags, each overriding the last."""

from potard.config.layers import load_settings, override, preset_settings, presets, save_config
from potard.config.settings import (
    ENSEMBLE,
    KINDS,
    GraphSettings,
    Kind,
    Recipe,
    RetrievalSettings,
    Settings,
    installed_strategies,
    strategy_names,
)

__all__ = [
    "ENSEMBLE",
    "KINDS",
    "GraphSettings",
    "Kind",
    "Recipe",
    "RetrievalSettings",
    "Settings",
    "installed_strategies",
    "load_settings",
    "override",
    "preset_settings",
    "presets",
    "save_config",
    "strategy_names",
]
