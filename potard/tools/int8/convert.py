"""Converting a model to int8. Run as a program, it prints each stage as it begins."""

import json
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path
from typing import Any

import numpy as np
import onnx_ir
import torch
from onnx_ir.passes.common import ClearMetadataAndDocStringPass, InlinePass
from tokenizers import Tokenizer
from torch import Tensor, nn
from torch.export import Dim

from potard.files import write_atomically
from potard.tools.batches import pad
from potard.tools.classifier.plain import ClassifierModel
from potard.tools.hub import ModelFiles
from potard.tools.int8.quantize import quantize
from potard.tools.int8.runtime import GRAPH_FILE, OUTCOME_FILE, Session, UnservedError
from potard.tools.language.layout import Layout
from potard.tools.language.step import DecoderStep, load_causal_model
from potard.tools.language.tree import TokenTree

_LEAST_CORRELATION = 0.98
_OPERATORS = (files(__package__) / "operators.txt").read_text(encoding="utf-8")
_SAMPLE = (files(__package__) / "sample.txt").read_text(encoding="utf-8")


@dataclass
class _Export:
    module: nn.Module
    sample: Sequence[Tensor]
    # Tracing takes a size of 0 or 1 for a constant, so it needs inputs of its own.
    example: Sequence[Tensor]
    axes: tuple[Any, ...]


def _decoder(source: ModelFiles, _target: Path) -> _Export:
    layout = Layout.read(source.folder)
    tokens = Tokenizer.from_file(str(source.folder / "tokenizer.json")).encode(_SAMPLE).ids

    def inputs(cached: int, new: list[int]) -> list[Tensor]:
        tree = TokenTree(tokens[:cached])
        nodes = tree.add(tokens[:cached] + new)
        arrays = [*tree.inputs(cached, nodes[cached + 1 :: 2], layout.window)]
        arrays += [np.zeros(layout.cache_shape(cached), np.float32) for _ in range(layout.tensors)]
        return [torch.from_numpy(array) for array in arrays]

    new = Dim("new")
    total = Dim("total")
    past = Dim("past")
    masks = {1: new, 2: total}
    return _Export(
        DecoderStep(load_causal_model(source, "auto", attention="eager")),
        sample=inputs(0, tokens),
        example=inputs(5, tokens[:6]),
        axes=({0: new}, {0: new}, masks, {0: Dim("read")}, ({2: past},) * layout.tensors),
    )


def _encoder(source: ModelFiles, target: Path) -> _Export:
    from potard.tools.embedding.plain import SentenceModel  # Slow, and the others need none.

    return _over_rows(SentenceModel(source.folder, "cpu", attention="eager"), target)


def _classifier(source: ModelFiles, target: Path) -> _Export:
    return _over_rows(ClassifierModel(source, "cpu", attention="eager"), target, segments=True)


def _over_rows(model: Any, target: Path, *, segments: bool = False) -> _Export:
    model.tokenizer.save(str(target / "tokenizer.json"))
    rows = [encoding.ids for encoding in model.tokenizer.encode_batch(_SAMPLE.splitlines())]
    sample = [torch.from_numpy(array) for array in pad(rows)]
    if segments:
        sample.append(torch.zeros_like(sample[0]))
    return _Export(model, sample, sample, ({0: Dim.DYNAMIC, 1: Dim.DYNAMIC},) * len(sample))


def _save(export: _Export, path: Path) -> None:
    program = torch.onnx.export(
        export.module,
        tuple(export.example),
        dynamic_shapes=export.axes,
        opset_version=21,
        optimize=False,  # ONNX Runtime does the same at load, in a fraction of the time.
        verbose=False,
    )
    assert program is not None
    model = program.model
    for function in onnx_ir.from_onnx_text(_OPERATORS).functions.values():
        model.functions[function.identifier()] = function
    model.opset_imports["com.microsoft"] = 1
    for tidy in (InlinePass(), ClearMetadataAndDocStringPass()):
        tidy(model)
    program.save(path, external_data=True)


def _convert(kind: str, source: ModelFiles, target: Path) -> None:
    print("1/4 loading", flush=True)
    export = {"decoder": _decoder, "encoder": _encoder, "classifier": _classifier}[kind](
        source, target
    )
    print("2/4 rounding the weights", flush=True)
    reference = quantize(export.module, lambda: export.module(*export.sample)[0]).numpy()
    print("3/4 tracing the model", flush=True)
    _save(export, target / GRAPH_FILE)
    print("4/4 checking it against float32", flush=True)
    outputs = Session(target)(*(tensor.numpy() for tensor in export.sample))[0]
    correlation = np.mean(
        [np.corrcoef(*rows)[0, 1] for rows in zip(outputs, reference, strict=True)]
    )
    if not correlation >= _LEAST_CORRELATION:
        raise UnservedError(f"its int8 outputs correlate at only {correlation:.3f} with float32")


def main(kind: str, target: str, source: str, adapter: str = "") -> None:
    """Convert, and record the outcome: a model that was refused is not tried again."""
    refusal = None
    try:
        _convert(
            kind, ModelFiles("", Path(source), "", Path(adapter) if adapter else None), Path(target)
        )
    except UnservedError as error:
        refusal = str(error)
    except torch.onnx.OnnxExporterError as error:
        print(error, file=sys.stderr)
        refusal = "it cannot be exported to ONNX"
    write_atomically(Path(target) / OUTCOME_FILE, json.dumps({"refusal": refusal}))


if __name__ == "__main__":
    main(*sys.argv[1:])
