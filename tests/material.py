"""What several test files share."""

import json
import math
import socket
import subprocess
import threading
import time
from collections.abc import Callable
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import httpx
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage
from langchain_core.outputs import ChatGeneration, ChatResult

import potard

SMALL_MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
SAMPLE = Path(potard.__file__).parent / "sample"
NOTES = SAMPLE / "notes"
EXAM = SAMPLE / "exam.txt"
OPIOID = "Which drug reverses an opioid overdose?\nA. Flumazenil\nB. Naloxone\nC. Glucagon"


def cases(name):
    lines = (Path(__file__).parent / "cases" / f"{name}.jsonl").read_text("utf-8").splitlines()
    return [json.loads(line) for line in lines]


def fixed(values, about="truth"):
    """A strategy that gives these scores to options a, b, c…"""
    scores = potard.Scores(about=about, values=dict(zip("abcdefgh", values, strict=False)))
    return potard.Strategy(lambda _state, _tools: scores, uses_model=False)


def yes_or_no(chance):
    """Log-probabilities in OpenAI's form."""
    chances = {"Yes": chance, " no": 1 - chance}
    top = [{"token": token, "logprob": math.log(value)} for token, value in chances.items()]
    return {"content": [{"top_logprobs": top}]}


class ScriptedChat(BaseChatModel):
    """Replies to the last turn: text, or a number for its chance of saying yes."""

    script: Callable[[str], str | float]

    @property
    def _llm_type(self):
        return "scripted"

    def _generate(self, messages, *_, **__):
        reply = self.script(messages[-1].content)
        if isinstance(reply, str):
            message = AIMessage(reply)
        else:
            message = AIMessage("Yes", response_metadata={"logprobs": yes_or_no(reply)})
        return ChatResult(generations=[ChatGeneration(message=message)])


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextmanager
def serving(respond):
    """A server on loopback. `respond(path, headers, body)` gives status, headers and content."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            status, headers, content = respond(self.path, self.headers, body)
            content = content if isinstance(content, bytes) else json.dumps(content).encode()
            with suppress(ConnectionError):
                self.send_response(status)
                for name, value in {**headers, "Content-Length": len(content)}.items():
                    self.send_header(name, value)
                self.end_headers()
                self.wfile.write(content)

        do_GET = do_POST  # noqa: N815

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


@contextmanager
def program(command, ready_url):
    """Run a real server until the block ends."""
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    try:
        for _ in range(600):
            assert process.poll() is None, f"{command[0]} stopped"
            with suppress(httpx.HTTPError):
                httpx.get(ready_url).raise_for_status()
                break
            time.sleep(0.1)
        yield process
    finally:
        process.kill()
        process.wait()
