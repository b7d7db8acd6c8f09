"""Resolving settings from their layers, and saving the user's."""

import logging
import tomllib
from collections.abc import Mapping
from functools import reduce
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from potard.config.settings import Settings
from potard.documents.plain import read_text
from potard.errors import PotardError, problems
from potard.files import write_atomically
from potard.home import Home

log = logging.getLogger(__name__)

DEFAULT_PRESET = "small"
_PRESETS = Path(__file__).with_name("presets")
_RECIPES = Path(__file__).with_name("recipes.toml")

Layer = Mapping[str, Any]


def presets() -> list[str]:
    return sorted(path.stem for path in _PRESETS.glob("*.toml"))


def preset_settings(name: str) -> Settings:
    return Settings.model_validate(_preset(name))


def _preset(name: str) -> dict[str, Any]:
    return _merge(_read(_RECIPES), _read(_PRESETS / f"{name}.toml")) | {"preset": name}


def load_settings(home: Home, config: Path | None = None, flags: Layer | None = None) -> Settings:
    """Merge the preset, the home's `config.toml`, the file `config` and `flags`."""
    files = [path for path in (home.config if home.config.exists() else None, config) if path]
    layers = [*map(_read, files), _checked(flags or {}, "Settings")]
    chosen: dict[str, Any] = reduce(_merge, layers, {})
    name = chosen.get("preset", DEFAULT_PRESET)
    if name not in presets():
        raise PotardError(f'There is no preset "{name}". Choose from: {", ".join(presets())}.')
    preset = _preset(name)
    if chosen.get("server", {}).get("url"):
        preset.pop("model", None)  # A server has its own names for its models.
    elif not chosen.keys() & {"preset", "model"}:
        log.info("Using the small preset. For better answers: potard setup strong")
    return Settings.model_validate(_merge(preset, chosen))


def override(settings: Settings, changes: Layer) -> Settings:
    return Settings.model_validate(_merge(settings.model_dump(), _checked(changes, "Settings")))


def save_config(path: Path, changes: Layer) -> None:
    """Change a config file's settings, or with None unset them. Its other lines are kept."""
    import tomlkit

    document = tomlkit.document()
    if path.exists():
        _read(path)
        document = tomlkit.parse(read_text(path))
    if document.get("preset") not in (None, changes.get("preset")) and "preset" in changes:
        for name in ("strategies", "objective"):  # They were chosen for the old preset.
            document.pop(name, None)
    _edit(document, _checked(changes, "Settings"))
    write_atomically(path, tomlkit.dumps(document))


def _edit(table: Any, changes: Layer) -> None:
    for name, value in changes.items():
        if value is None:
            table.pop(name, None)
        elif isinstance(value, Mapping):
            _edit(table.setdefault(name, {}), value)
        else:
            table[name] = value


def _merge(base: Layer, over: Layer) -> dict[str, Any]:
    merged = dict(base)
    # "Use this strategy" means for every type, and routes made for one preset may not suit another.
    changes_preset = "preset" in base and over.get("preset", base["preset"]) != base["preset"]
    if "strategy" in over or changes_preset:
        merged.pop("strategies", None)
    for name, value in over.items():
        is_section = isinstance(value, Mapping) and name in merged
        merged[name] = _merge(merged[name], value) if is_section else value
    return merged


def _read(path: Path) -> dict[str, Any]:
    try:
        layer = _checked(tomllib.loads(read_text(path)), str(path))
    except tomllib.TOMLDecodeError as error:
        raise PotardError(f"{path}: {error}.") from error
    if layer.get("prompts"):
        layer["prompts"] = path.resolve().parent / Path(layer["prompts"]).expanduser()
    return layer


def _checked(layer: Layer, source: str) -> dict[str, Any]:
    try:
        settings = Settings.model_validate({"preset": DEFAULT_PRESET, **layer})
    except ValidationError as error:
        raise PotardError(f"{source}: {problems(error)}.") from error
    return settings.model_dump(mode="json", exclude_unset=True, include=set(layer))
