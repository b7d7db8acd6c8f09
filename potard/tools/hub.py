"""Finding a model's files, on disk first."""

import json
import logging
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import huggingface_hub

from potard.errors import PotardError, cause
from potard.hashing import fingerprint

log = logging.getLogger(__name__)

# Neither pickles nor code: loading either would run what a stranger wrote.
_WANTED = ["*.json", "*.safetensors", "*.txt", "*.model", "*.jinja"]
_UNWANTED = ["onnx/*", "openvino/*", "original/*", "runs/*"]


@dataclass(frozen=True)
class ModelFiles:
    """A model on disk. `revision` changes whenever its files do."""

    name: str
    folder: Path
    revision: str
    adapter: Path | None = None
    """A peft adapter, to be merged into the model of `folder`."""

    @property
    def config(self) -> dict[str, Any]:
        return read_json(self.folder / "config.json")

    @property
    def labels(self) -> list[str]:
        """A classifier's, in the order of its outputs."""
        names = self.config.get("id2label", {})
        return [names[number] for number in sorted(names, key=int)]


def locate(name: str) -> ModelFiles:
    """Find a model by folder or hub name. The hub is asked only if the model is not on disk."""
    folder = Path(name).expanduser()
    if folder.is_dir():
        revision = _folder_revision(folder)
    else:
        folder = _on_disk(name) or _download(name)
        revision = folder.name
    return model_in(folder, name, revision)


def model_in(folder: Path, name: str, revision: str) -> ModelFiles:
    """The model, or the adapter on its base model, that a folder holds."""
    if not any(folder.rglob("*.safetensors")):
        raise PotardError(
            f"{name} has no .safetensors weights. Potard loads no pickle, which can run code: "
            "use a safetensors copy of the model."
        )
    if based_on := read_json(folder / "adapter_config.json").get("base_model_name_or_path"):
        base = locate(based_on)
        return ModelFiles(name, base.folder, f"{revision}-{base.revision[:8]}", folder)
    return ModelFiles(name, folder, revision)


def read_json(path: Path) -> dict[str, Any]:
    """One of a model's optional JSON files."""
    return dict(json.loads(path.read_bytes())) if path.exists() else {}


def _folder_revision(folder: Path) -> str:
    stats = {path: path.stat() for path in sorted(folder.resolve().rglob("*")) if path.is_file()}
    listing = [(str(path), stat.st_size, stat.st_mtime_ns) for path, stat in stats.items()]
    return fingerprint(repr(listing), 40)


def _on_disk(name: str) -> Path | None:
    try:
        return _snapshot(name, local_files_only=True)
    except (OSError, ValueError):
        return None


def _download(name: str) -> Path:
    log.info("Downloading %s (once).", name)
    try:
        return _snapshot(name, local_files_only=False)
    except Exception as error:  # The hub client raises its own, its HTTP library's and the OS's.
        reason = cause(error).rstrip(".")
        raise PotardError(
            f"The model {name} could not be downloaded ({reason}): "
            "check its name and your connection, or give the path of a folder that holds it."
        ) from error


def _snapshot(name: str, *, local_files_only: bool) -> Path:
    return Path(
        huggingface_hub.snapshot_download(
            name,
            allow_patterns=_WANTED,
            ignore_patterns=_UNWANTED,
            local_files_only=local_files_only,
        )
    )
