from potard.agent.node import through
from potard.agent.nodes import binary, direct, verdict
from potard.agent.nodes.reformulate import reformulate
from potard.agent.state import State
from potard.agent.strategy import Strategy
from potard.records import Scores
from potard.tools.toolbox import Toolbox

ADAPTABLE = {"direct": direct.strategy, "binary": binary.strategy, "verdict": verdict.strategy}


def lora(state: State, tools: Toolbox) -> Scores:
    """Run the strategy that the adapter was trained for, on the adapted model."""
    record = tools.trained["lora"]
    adapted = ADAPTABLE[str(record.variant)]
    if adapted.uses_rewrites:  # By the base model, as in training: the adapter only says yes or no.
        state = through([reformulate], state, tools.with_model(record.recipe.base))
    return adapted.score(state, tools.with_model("lora").variant(judge="model"))


strategy = Strategy(lora, uses_model=False, trained=lambda _: "lora")
