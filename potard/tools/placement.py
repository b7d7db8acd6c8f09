"""Deciding where and how a local model runs."""

import logging
import shutil
import sys
from dataclasses import dataclass
from pathlib import Path

from potard.config import Settings
from potard.errors import PotardError
from potard.tools.hub import ModelFiles
from potard.tools.int8.runtime import FORMAT_VERSION, Kind, UnservedError, converted

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Placement:
    """A model on a device: in int8 if it has that folder, else on PyTorch."""

    files: ModelFiles
    device: str
    int8: Path | None = None
    threads: int = 0
    note: str | None = None

    @property
    def revision(self) -> str:
        """Changes whenever the model's outputs may."""
        engine = f"int8 v{FORMAT_VERSION}" if self.int8 else f"pytorch {self.device}"
        return f"{self.files.name} {self.files.revision} on {engine}"


def place(files: ModelFiles, kind: Kind, settings: Settings, cache: Path) -> Placement:
    device = choose_device(settings.device)
    if device != "cpu" or not settings.int8 or files.config.get("is_encoder_decoder"):
        return Placement(files, device)
    try:
        return Placement(files, device, converted(files, kind, cache / "models"), settings.threads)
    except UnservedError as refusal:
        return place_plainly(files, device, str(refusal))


def place_plainly(files: ModelFiles, device: str, reason: str) -> Placement:
    note = f"{files.name} takes the plain, slower path: {reason}."
    log.warning(note)
    return Placement(files, device, note=note)


def choose_device(wanted: str) -> str:
    # Importing PyTorch takes seconds, so it is asked only on a machine that may have a GPU.
    may_have_gpu = sys.platform == "darwin" or any(map(shutil.which, ["nvidia-smi", "rocm-smi"]))
    if wanted == "cpu" or (wanted == "auto" and not may_have_gpu):
        return "cpu"
    import torch

    present = {"cuda": torch.cuda.is_available(), "mps": torch.backends.mps.is_available()}
    if wanted == "auto":
        return next((name for name in present if present[name]), "cpu")
    if not present[wanted]:
        raise PotardError(f'The device is set to "{wanted}", and PyTorch finds none here.')
    return wanted
