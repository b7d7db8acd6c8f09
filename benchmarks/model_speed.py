"""The language model's speed beside its peers', and its fidelity to float32."""

import math
from statistics import mean

import numpy as np
import onnx
import onnxruntime

from benchmarks.material import FRENCH_DEV, OPENBOOK_DEV, TASKS, with_library
from benchmarks.peers import Peer, Peers
from benchmarks.timing import timed
from potard import read_exam
from potard.records import Step, Trace
from potard.tools.hub import read_json

_QUESTIONS = 10
_STRATEGY_QUESTIONS = 6
_FIDELITY_QUESTIONS = 100


def _verdict(trace: Trace) -> Step:
    return next(step for step in trace.steps if step.node == "verdict")


def _log_odds(trace: Trace) -> list[float]:
    return [math.log(call.labels["Yes"] / call.labels["No"]) for call in _verdict(trace).calls]


def _correlation(one: list[float], other: list[float]) -> float:
    return round(float(np.corrcoef(one, other)[0, 1]), 4)


def peers() -> dict:
    """Each question goes through every contender in turn, so that drift hits them alike."""
    potard = with_library("corpora", strategy="verdict", cache=False)
    *questions, warm_up = read_exam(FRENCH_DEV).questions[: _QUESTIONS + 1]
    trial = [call.prompt for call in _verdict(potard.trace(warm_up)).calls[:2]]
    others = Peers(potard.settings.model)

    def fastest(*candidates: Peer) -> Peer:
        return min(candidates, key=lambda peer: timed(peer, trial)[0])

    contenders = {
        "transformers": others.transformers,
        "lm_eval": fastest(others.lm_eval(1), others.lm_eval(5)),
        **{
            name: fastest(*(others.llama_cpp(name, flash=flash) for flash in (False, True)))
            for name in ("Q8_0", "Q4_0")
        },
    }
    seconds = dict.fromkeys(["potard", *contenders], 0.0)
    odds: dict[str, list[float]] = {name: [] for name in seconds}
    calls = []
    for question in questions:
        trace = potard.trace(question)
        calls += _verdict(trace).calls
        seconds["potard"] += _verdict(trace).seconds
        odds["potard"] += _log_odds(trace)
        for name, peer in contenders.items():
            took, values = timed(peer, [call.prompt for call in _verdict(trace).calls])
            seconds[name] += took
            odds[name] += values

    seconds["llama_cpp"] = min(seconds["Q8_0"], seconds["Q4_0"])
    computed = sum(call.computed_tokens for call in calls)
    config = read_json(potard.tools.model.model.placement.files.folder / "config.json")
    width, inner = config["hidden_size"], config["intermediate_size"]
    operations = 2 * config["num_hidden_layers"] * (4 * width * width + 3 * width * inner)
    return {
        "speedup": {
            name: round(seconds[name] / seconds["potard"], 2)
            for name in ("transformers", "lm_eval", "llama_cpp")
        },
        "model_seconds": {name: round(total / _QUESTIONS, 2) for name, total in seconds.items()},
        "correlation": {name: _correlation(odds[name], odds["transformers"]) for name in odds},
        "tokens": {
            "in_prompts": sum(call.prompt_tokens for call in calls) / _QUESTIONS,
            "computed": computed / _QUESTIONS,
            "per_second": round(computed / seconds["potard"], 1),
        },
        "gops": {
            "model": round(computed * operations / seconds["potard"] / 1e9),
            "limit": _matrix_product_limit(width, inner),
        },
    }


def _matrix_product_limit(width: int, inner: int, tokens: int = 512) -> int:
    """The best rate of one bare int8 product of the model's largest shape, in GOPS."""
    model = onnx.parser.parse_model(
        f"""<ir_version: 10, opset_import: ["": 21]>
        product (uint8[{tokens}, {width}] x) => (int32[{tokens}, {inner}] y)
        {{ y = MatMulInteger(x, w) }}"""
    )
    model.graph.initializer.append(
        onnx.numpy_helper.from_array(np.ones((width, inner), np.int8), "w")
    )
    session = onnxruntime.InferenceSession(model.SerializeToString())
    inputs = {"x": np.ones((tokens, width), np.uint8)}
    best = min(timed(session.run, None, inputs)[0] for _ in range(30))
    return round(2 * tokens * width * inner / best / 1e9)


def fidelity() -> dict:
    """The same evidence and prompts, in int8 and in float32."""
    fast = with_library("book", strategy="verdict")
    exact = with_library("book", strategy="verdict", int8=False)
    exact.tools.opened["retriever"] = fast.tools.retriever
    questions = read_exam(OPENBOOK_DEV).questions[:_FIDELITY_QUESTIONS]
    pairs = [(fast.trace(question), exact.trace(question)) for question in questions]
    odds = ([value for pair in pairs for value in _log_odds(pair[side])] for side in (0, 1))
    same = mean(one.answer.choice == other.answer.choice for one, other in pairs)
    return {"fidelity": {"correlation": _correlation(*odds), "same_choice": 100 * same}}


def strategies() -> dict:
    """Seconds a question, evidence included, once the models are loaded."""
    seconds = {}
    for task, (exam, library, enabled, _) in TASKS.items():
        *questions, warm_up = read_exam(exam).questions[: _STRATEGY_QUESTIONS + 1]
        tools = with_library(library, cache=False).tools
        for strategy in ("verdict", "direct", "binary"):
            potard = with_library(
                library, strategy=strategy, cache=False, retrieval={"enabled": enabled}
            )
            potard.tools.opened = tools.opened  # The models are loaded once.
            potard.ask(warm_up)
            seconds[f"{task}-{strategy}"] = round(
                mean(timed(potard.ask, q)[0] for q in questions), 2
            )
    return {"seconds_per_question": seconds}
