from potard.agent.state import State
from potard.agent.strategy import Strategy
from potard.errors import PotardError
from potard.records import Scores
from potard.stores.trained import TrainedModel
from potard.tools.classifier.reading import Reading
from potard.tools.language.recorded import within
from potard.tools.toolbox import Toolbox

LABELS = ("false", "true")


def nli(state: State, tools: Toolbox) -> Scores:
    """Have a trained encoder judge each option as a statement about the topic."""
    if not _reads_options(trained := tools.trained["nli"]):
        raise PotardError(
            'nli was trained on rewritten questions. Use --strategy binary, with judge = "nli".'
        )
    return entailed(tools, readings(state, tools, has_evidence=trained.evidence))


def readings(state: State, tools: Toolbox, *, has_evidence: bool) -> dict[str, Reading]:
    topic = state.detected.topic
    return {
        label: Reading(
            f"{grounds(state, tools, label, has_evidence=has_evidence)} {topic}".strip(), claim
        )
        for label, claim in state.claims.items()
    }


def grounds(state: State, tools: Toolbox, label: str, *, has_evidence: bool) -> str:
    """The clinical case, and the option's evidence if the encoder was trained with some."""
    found = state.evidence([label]) if has_evidence else []
    found = within(found, tools.settings.evidence_characters)
    return " ".join(filter(None, [state.question.context, *(e.text for e in found)]))


def entailed(tools: Toolbox, asked: dict[str, Reading]) -> Scores:
    judged = tools.classifier("nli").classify(list(asked.values()))
    values = {label: chances["true"] for label, chances in zip(asked, judged, strict=True)}
    return Scores(about="truth", values=values)


def _reads_options(trained: TrainedModel) -> bool:
    return trained.variant != "binary"


strategy = Strategy(nli, uses_model=False, trained=lambda _: "nli", suits=_reads_options)
