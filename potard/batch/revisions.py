"""All that decides an answerer's answers, beside its settings."""

import inspect
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from potard.agent.answerer import Answerer
from potard.hashing import fingerprint
from potard.stores.trained import TrainedModel
from potard.tools import retriever
from potard.tools.language.local import LocalModel
from potard.tools.toolbox import Toolbox
from potard.tools.verification.verifier import verifier_name


def trained_models(answerer: Answerer) -> list[TrainedModel]:
    """Those in use. It raises if one is not trained yet."""
    tools = answerer.tools
    types = [tools.trained["types"]] if tools.settings.classifier == "types" else []
    names = [tools.settings.embedder, verifier_name(tools) if _writes_reasons(tools) else None]
    return [
        *answerer.panel.trained(answerer.routed),
        *types,
        *filter(None, map(tools.trained_as, names)),
    ]


def find_revisions(answerer: Answerer) -> tuple[dict[str, str], list[str]]:
    """The revision of each model, prompt and store in use, and notes. A faulty set-up raises."""
    tools, placements = answerer.tools, []
    revisions = {"prompts": tools.prompts.revision}
    revisions |= {f"trained {own.kind}": own.revision for own in trained_models(answerer)}
    if "seq2seq" in answerer.routed:
        revisions["training prompts"] = tools.prompts.revision_of("training")
    if state := tools.precedents.state:
        fits = fingerprint(repr(tools.precedents.fits()), 12)
        revisions["precedents"] = f"{state} {fits}"
    if tools.has_facts:
        revisions["kg"] = str(tools.kg_state)
    if tools.has_library:
        tools.vectors.check()
        placements.append(tools.embedder_placement)
        revisions |= {"library": str(tools.library.state), "embedder": placements[0].revision}
    if _writes_reasons(tools):
        revisions["explanations"] = f"{verifier_name(tools)} {tools.prompts.revision_of('claims')}"
    if _writes_reasons(tools) or any(answerer.strategies[n].uses_model for n in answerer.routed):
        model = tools.model.model
        revisions["model"] = model.revision
        if isinstance(model, LocalModel):
            placements.append(model.placement)
    return revisions, [placement.note for placement in placements if placement.note]


def code_revisions(answerer: Answerer) -> dict[str, str]:
    """Of the retriever, and of each strategy in use that is not Potard's own."""
    revisions = {"retriever": str(retriever.VERSION)} if answerer.tools.has_library else {}
    for name in sorted(answerer.routed):
        if source := _source(answerer.strategies[name].score):
            revisions[f"the code of {name}"] = fingerprint(source, 12)
    return revisions


def _source(function: Callable[..., object]) -> bytes:
    """Of its package, prompts included; of its lone module; or in a script, its own."""
    function = getattr(function, "func", function)  # A partial's.
    module = inspect.getmodule(function)
    if module is None or module.__name__ == "__main__" or not hasattr(module, "__file__"):
        with suppress(OSError, TypeError):
            return inspect.getsource(function).encode()
        return b""
    if module.__name__.startswith("potard."):
        return b""
    path = Path(str(module.__file__))
    paths = sorted(path.parent.rglob("*")) if module.__package__ else [path]
    return b"".join(own.read_bytes() for own in paths if own.suffix in (".py", ".toml"))


def _writes_reasons(tools: Toolbox) -> bool:
    return tools.settings.explain and tools.has_model
