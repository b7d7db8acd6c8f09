import json
import os
import subprocess
import sys

import pytest

from potard import Potard, State, read_exam
from tests.material import EXAM, OPIOID, SMALL_MODEL, fixed, serving

STEMS = {
    "single": "Laquelle est exacte ?",
    "single-negative": "Laquelle est fausse ?",
    "multiple": "Lesquelles sont exactes ?",
    "multiple-negative": "Lesquelles sont fausses ?",
}


@pytest.mark.parametrize(
    ("kind", "truth", "choice"),
    [
        ("single", [0.6, 0.9, 0.2], "b"),
        ("single-negative", [0.6, 0.9, 0.2], "c"),
        ("multiple", [0.6, 0.9, 0.2], "ab"),
        ("multiple-negative", [0.4, 0.9, 0.2], "ac"),
        ("multiple", [0.1, 0.3, 0.2], "b"),
        ("multiple-negative", [0.7, 0.9, 0.8], "a"),
    ],
)
def test_papers_rule_for_each_type_is_never_empty(kind, truth, choice):
    potard = Potard(strategy="fixed", objective="paper", plugins={"fixed": fixed(truth)})
    answer = potard.ask(STEMS[kind] + " (a) x (b) y (c) z")
    assert (answer.type, answer.choice) == (kind, list(choice))


@pytest.mark.usefixtures("with_notes")
@pytest.mark.parametrize("strategy", ["direct", "verdict"])
def test_nothing_that_follows_from_the_key_changes_an_answer(tmp_path, strategy):
    records = [
        {"id": q.id, "question": q.stem, "answers": q.options}
        for q in read_exam(EXAM).questions[:2]
    ]
    variants = [
        {},
        {"correct_answers": ["a"], "type": "simple", "nbr_correct_answers": 1},
        {"correct_answers": ["b", "d"], "type": "multiple", "nbr_correct_answers": 2},
    ]
    potard = Potard(model=SMALL_MODEL, strategy=strategy)
    outcomes = []
    for number, variant in enumerate(variants):
        (tmp_path / "exam.json").write_text(json.dumps([record | variant for record in records]))
        traces = potard.run(tmp_path / "exam.json", tmp_path / str(number)).traces().values()
        prompts = [call.prompt for trace in traces for step in trace.steps for call in step.calls]
        outcomes.append(([t.answer.model_dump(exclude={"seconds"}) for t in traces], prompts))
    assert outcomes[0][1]
    assert outcomes[0] == outcomes[1] == outcomes[2]


def test_graph_invokes_streams_and_batches_as_langgraph_users_expect():
    graph = Potard(model=SMALL_MODEL, strategy="verdict", cache=False).graph
    inputs = [{"question": question} for question in read_exam(EXAM).questions[5:8]]
    for state, alone in zip(graph.batch(inputs), map(graph.invoke, inputs), strict=True):
        assert state["answer"].probabilities == pytest.approx(
            alone["answer"].probabilities, abs=0.1
        )
    nodes = [name for update in graph.stream({"question": OPIOID}) for name in update]
    assert nodes == ["detect_type", "retrieve", "verdict", "aggregate"]


@pytest.mark.usefixtures("with_notes")
def test_retrieval_can_be_turned_off():
    assert Potard(preset="quick").ask(OPIOID).evidence
    assert not Potard(preset="quick", retrieval={"enabled": False}).ask(OPIOID).evidence


@pytest.mark.usefixtures("with_notes")
def test_stored_trace_rebuilds_the_state_at_any_step(tmp_path):
    potard = Potard(preset="quick")
    trace = potard.run(EXAM, tmp_path / "run", limit=1).traces()["1"]
    _, *live = potard.graph.stream({"question": trace.question}, stream_mode="values")
    for count, values in enumerate(live[:-1], 1):
        rebuilt = State.after(trace.question, trace.steps[:count])
        assert rebuilt.model_dump(exclude={"steps"}) == State(**values).model_dump(
            exclude={"steps"}
        )
    assert State.after(trace.question, trace.steps).answer == trace.answer


@pytest.mark.usefixtures("with_notes")
def test_neither_langsmith_nor_the_hub_hears_of_a_question():
    heard = []
    with serving(lambda path, *_: heard.append(path) or (404, {}, b"")) as url:
        tracing = {
            "LANGSMITH_TRACING": "true",
            "LANGCHAIN_TRACING_V2": "true",
            "LANGSMITH_API_KEY": "k",
        }
        environment = os.environ | tracing | {"LANGSMITH_ENDPOINT": url, "HF_ENDPOINT": url}
        command = [sys.executable, "-m", "potard", "ask", OPIOID, "--model"]
        subprocess.run([*command, SMALL_MODEL], env=environment, check=True, capture_output=True)
        assert heard == []
        absent = subprocess.run(
            [*command, "no/model"], env=environment, capture_output=True, text=True
        )
    assert (absent.returncode, absent.stderr.count("\n")) == (2, 2)
    assert "The model no/model could not be downloaded" in absent.stderr
