from potard.agent.nodes.direct import named, whole
from potard.agent.state import State
from potard.agent.strategy import Strategy
from potard.records import Scores
from potard.tools.language.recorded import Request
from potard.tools.toolbox import Toolbox


def seq2seq(state: State, tools: Toolbox) -> Scores:
    """Have a trained encoder-decoder write the answer's letters."""
    return named(state, tools.with_model("seq2seq").model, request(state, tools))


def request(state: State, tools: Toolbox) -> Request:
    return Request(tools.prompts["training/seq2seq"], whole(state))


strategy = Strategy(seq2seq, uses_model=False, trained=lambda _: "seq2seq")
