"""`train`."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from potard.cli.options import AsJson, Flags, given, with_flags
from potard.cli.terminal import emit, out, progress_bar, say

_WHAT = "multilabel, nli, seq2seq, lora, types, embedder, ddi, tagger, augment, verifier or dpo."
_VARIANT = (
    "lora: direct, binary or verdict. nli: binary. dpo: references, confidence, judge or writer."
)


@with_flags(
    "preset", "config", "model", "server", "chroma", "prompts", "retrieval", "cache", "verifier"
)
def train(
    flags: Flags,
    what: Annotated[str, Argument(help=_WHAT)],
    data: Annotated[list[Path], Argument(help="Keyed exams, or that kind of model's own data.")],
    variant: Annotated[str | None, Option(metavar="NAME", help=_VARIANT)] = None,
    tests: Annotated[
        list[Path] | None, Option("--test", metavar="FILE", help="Also score on this. Repeatable.")
    ] = None,
    limit: Annotated[
        int | None, Option(min=1, metavar="N", help="Take only the first N items of each file.")
    ] = None,
    epochs: Annotated[float | None, Option(metavar="N", help="Passes over the data.")] = None,
    seed: Annotated[int | None, Option(metavar="N", help="Of all that is random [0].")] = None,
    as_json: AsJson = False,
) -> None:
    """Train a model from the base --model, and save it under the name WHAT. It resumes.

    Example: potard train nli train.json --test dev.json
    """
    from potard.display.training import trained_view

    # `augment` has no base of its own: its model is the one that rewrites.
    base = None if what == "augment" else flags.model
    potard = (replace(flags, model=None) if base else flags).open()
    with progress_bar() as progress:
        record = potard.train(
            what,
            *data,
            variant=variant,
            limit=limit,
            test=tests or (),
            progress=progress,
            **given(base=base, epochs=epochs, seed=seed),
        )
    if as_json:
        emit([record.model_dump_json(exclude={"seen"}), "\n"])
    else:
        out.print(trained_view(record))
    say(f"Saved in {potard.tools.trained.files(record)}")
