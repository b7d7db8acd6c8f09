"""Running a converted model, and having it converted the first time."""

import json
import logging
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any, Literal

import onnxruntime
from filelock import FileLock
from numpy.typing import NDArray

from potard.tools.hub import ModelFiles

log = logging.getLogger(__name__)

# Part of the folder's name: raise it when the conversion changes.
FORMAT_VERSION = 1
GRAPH_FILE = "model.onnx"
OUTCOME_FILE = "outcome.json"

Kind = Literal["decoder", "encoder", "classifier"]


class UnservedError(Exception):
    """The int8 path cannot serve this model."""


class Session:
    """A converted model, called like the PyTorch module that it came from."""

    def __init__(self, folder: Path, threads: int = 0) -> None:
        options = onnxruntime.SessionOptions()
        options.log_severity_level = 3
        options.intra_op_num_threads = threads
        # An idle model's threads would otherwise spin, and starve the other model's.
        options.add_session_config_entry("session.force_spinning_stop", "1")
        options.enable_mem_pattern = False  # Shapes change on every call.
        self._session = onnxruntime.InferenceSession(
            folder / GRAPH_FILE, options, providers=["CPUExecutionProvider"]
        )
        self._names = [node.name for node in self._session.get_inputs()]

    def __call__(self, *inputs: NDArray[Any]) -> list[NDArray[Any]]:
        return list(self._session.run(None, dict(zip(self._names, inputs, strict=True))))


def converted(files: ModelFiles, kind: Kind, store: Path) -> Path:
    """The folder of a model's int8 copy, which is made on first use."""
    folder = store / f"{kind}-{files.revision}-v{FORMAT_VERSION}"
    outcome = folder / OUTCOME_FILE
    if not outcome.exists():
        folder.mkdir(parents=True, exist_ok=True)
        with FileLock(folder / "lock"):
            if not outcome.exists():
                _convert(files, kind, folder)
    if refusal := json.loads(outcome.read_text())["refusal"]:
        raise UnservedError(refusal)
    return folder


def forget(revision: str, store: Path) -> None:
    """Delete the int8 copies of a model that is gone."""
    for folder in store.glob(f"*-{revision}-*"):
        shutil.rmtree(folder, ignore_errors=True)


def _convert(files: ModelFiles, kind: Kind, folder: Path) -> None:
    # In a process of its own, so that PyTorch and the float weights leave memory afterwards.
    command = [sys.executable, "-P", "-m", "potard.tools.int8.convert", kind]
    command += [str(folder), str(files.folder), str(files.adapter or "")]
    with (
        (folder / "log.txt").open("w") as errors,
        subprocess.Popen(command, stdout=subprocess.PIPE, stderr=errors, text=True) as process,
    ):
        for stage in process.stdout or ():
            log.info("Converting %s to int8 (once): %s", files.name, stage.strip())
    if not (folder / OUTCOME_FILE).exists():
        raise UnservedError(f"its conversion stopped early; see {errors.name}")
