import json
import shutil
import threading
import time
from email.utils import formatdate

import pytest

from benchmarks.gguf_copy import write_gguf
from potard import Potard, PotardError
from tests.material import EXAM, OPIOID, SMALL_MODEL, free_port, program, serving, yes_or_no

MODELS = {"data": [{"id": "served", "owned_by": "llamacpp"}]}


def completion(logprobs=None, prompt_tokens=500):
    choice = {"message": {"content": "B"}, "logprobs": logprobs}
    return 200, {}, {"choices": [choice], "usage": {"prompt_tokens": prompt_tokens}}


def chat_server(complete):
    return serving(
        lambda path, *request: (200, {}, MODELS) if "models" in path else complete(*request)
    )


def served(url, strategy="direct", **server):
    return Potard(server={"url": url, **server}, strategy=strategy, cache=False)


@pytest.mark.skipif(not shutil.which("llama-server"), reason="llama.cpp is not installed")
def test_real_llama_cpp_server_agrees_with_the_same_model_run_locally(tmp_path):
    port, weights = free_port(), write_gguf(SMALL_MODEL, tmp_path / "model.gguf")
    url = f"http://127.0.0.1:{port}"
    command = [
        "llama-server",
        "--offline",
        "-m",
        weights,
        "--host",
        "127.0.0.1",
        "--port",
        str(port),
    ]
    with program(command, f"{url}/health"):
        remote = served(url, "verdict").trace(OPIOID).steps[2].calls
        written = served(url).trace(OPIOID).steps[2].calls[0].reply
    here = {"model": SMALL_MODEL, "int8": False, "device": "cpu"}
    expected = Potard(**here, strategy="verdict").trace(OPIOID).steps[2].calls
    for call, reference in zip(remote, expected, strict=True):
        assert call.prompt_tokens == reference.prompt_tokens
        assert call.labels == pytest.approx(reference.labels, abs=0.03)
    assert (
        written[:1] == Potard(**here, strategy="direct").trace(OPIOID).steps[2].calls[0].reply[:1]
    )


@pytest.mark.parametrize("as_date", [False, True])
def test_retry_waits_as_long_as_the_server_asks(monkeypatch, as_date):
    waits = []
    monkeypatch.setattr(time, "sleep", waits.append)
    delay = formatdate(time.time() + 60, usegmt=True) if as_date else "60"
    replies = [(429, {"Retry-After": delay}, b""), (500, {}, b""), completion()]
    with chat_server(lambda *_: replies.pop(0)) as url:
        assert served(url).ask(OPIOID).choice == ["b"]
    assert waits == [pytest.approx(60, abs=20), 1]


def test_requests_in_flight_are_bounded(tmp_path):
    active, peaks, together = [], [], threading.Barrier(2, timeout=30)

    def complete(*_):
        active.append(1)
        together.wait()
        time.sleep(0.01)
        peaks.append(len(active))
        together.wait()
        active.pop()
        return completion(yes_or_no(0.7))

    with chat_server(complete) as url:
        served(url, "verdict", concurrency=2).run(EXAM, tmp_path / "run", limit=4)
    assert (len(peaks), max(peaks)) == (20, 2)


@pytest.mark.parametrize(
    ("complete", "cause"),
    [
        (lambda *_: (time.sleep(2), completion())[1], "did not answer in time"),
        (lambda *_: (200, {}, b"<html>"), "no readable reply"),
        (lambda *_: (200, {}, {"choices": []}), "no chat completion"),
        (lambda *_: (503, {}, b"overloaded"), "answered 503: overloaded"),
        (lambda *_: completion(prompt_tokens=16), "read only 16 tokens"),
    ],
)
def test_faulty_reply_fails_its_question_with_the_cause(complete, cause):
    with chat_server(complete) as url:
        answer = served(url, timeout=1, retries=0).trace(OPIOID).answer
    assert answer.status == "failed"
    assert cause in answer.error


@pytest.mark.parametrize(
    "logprobs", [None, {"content": [{"top_logprobs": [{"token": "<think>", "logprob": 0}]}]}]
)
def test_missing_log_probabilities_stop_the_run_at_once(tmp_path, logprobs):
    with (
        chat_server(lambda *_: completion(logprobs)) as url,
        pytest.raises(PotardError, match="no log-prob"),
    ):
        served(url, "verdict").run(EXAM, tmp_path / "run")
    assert not (tmp_path / "run/answers.jsonl").read_text()


def test_api_key_is_sent_and_reaches_no_file(tmp_path, cache, monkeypatch):
    monkeypatch.setenv("POTARD_API_KEY", "sk-secret")
    seen = []

    def complete(headers, body):
        seen.append((headers["Authorization"], json.loads(body)["model"]))
        return (400, {}, {"error": headers["Authorization"]}) if len(seen) == 1 else completion()

    with chat_server(complete) as url:
        Potard(server={"url": url}, strategy="direct").run(EXAM, tmp_path / "run", limit=2)
    assert seen == [("Bearer sk-secret", "served")] * 2
    files = [path for path in (*tmp_path.rglob("*"), *cache.iterdir()) if path.is_file()]
    assert not [path for path in files if b"sk-secret" in path.read_bytes()]


def test_thinking_is_turned_off():
    bodies = []
    with chat_server(lambda _, body: bodies.append(json.loads(body)) or completion()) as url:
        served(url).ask(OPIOID)
    assert bodies[0]["chat_template_kwargs"] == {"enable_thinking": False}


def test_absent_server_is_named():
    with pytest.raises(PotardError, match="cannot be reached"):
        served(f"http://127.0.0.1:{free_port()}", retries=0).ask(OPIOID)
