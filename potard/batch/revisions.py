"""All that decides an answerer's answers, beside its settings."""

import hashlib

from potard.agent.answerer import Answerer
from potard.stores.trained import TrainedModel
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
        fits = hashlib.sha256(repr(tools.precedents.fits()).encode()).hexdigest()[:12]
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
        placements += [model.placement] if isinstance(model, LocalModel) else []
    return revisions, [placement.note for placement in placements if placement.note]


def _writes_reasons(tools: Toolbox) -> bool:
    return tools.settings.explain and tools.has_model
