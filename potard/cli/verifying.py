"""`verify`."""

import os
import re
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from potard.cli.options import AsJson, Flags, with_flags
from potard.cli.terminal import progress_bar, read_input, show
from potard.errors import PotardError

_FILE_NAME = re.compile(r"\S+|.*\.(?:txt|md|pdf|docx|pptx|html?|jsonl?|[ct]sv)", re.IGNORECASE)


@with_flags("preset", "config", "model", "server", "chroma", "prompts", "cache", "verifier")
def verify(
    flags: Flags,
    texts: Annotated[
        list[str] | None, Argument(metavar="[TEXT_OR_FILE]...", help="Default: stdin.")
    ] = None,
    pairs: Annotated[
        Path | None, Option(metavar="FILE", help="Score the verifier on labelled claims instead.")
    ] = None,
    limit: Annotated[
        int | None, Option(min=1, metavar="N", help="Take only the first N pairs.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Check each claim of a text against your library.

    Example: potard verify "Naloxone reverses an opioid overdose."
    """
    from potard.display.claims import factuality_view, pairs_view

    if (pairs and texts) or (limit and not pairs):
        raise PotardError("Give texts, or else --pairs and its --limit.")
    if pairs:
        with progress_bar() as progress:
            report = flags.open().verify_pairs(pairs, limit=limit, progress=progress)
        show(report, pairs_view, as_json=as_json)
        return
    given = [*map(_text_or_file, texts or ())] or [read_input("Paste the text")]
    with progress_bar() as progress:
        checked = flags.open().verify(*given, progress=progress)
    show(checked, factuality_view, as_json=as_json)


def _text_or_file(argument: str) -> str | Path:
    """A mistyped file name is an error, and not a text to check."""
    is_file = os.path.exists(argument) or _FILE_NAME.fullmatch(argument)  # noqa: PTH110 (a text may be too long for Path)
    return Path(argument) if is_file else argument
