"""Real processes that are killed, interrupted, short of disk, side by side, or offline."""

import json
import resource
import signal
import subprocess
import sys
import threading
import time
from functools import partial
from pathlib import Path

import pytest

from potard import Potard, Run
from potard.stores import wikipedia
from tests.material import EXAM, NOTES, OPIOID, SMALL_MODEL, serving
from tests.wiki import Wiki

FAULTS = {"kill": signal.SIGKILL, "ctrl-c": signal.SIGINT, "full disk": None}
QUICK = ["--preset", "quick"]
# Smaller batches of vectors than the real ones, so that a small library has several.
POTARD = (
    "import potard.cli, potard.stores.vectors; potard.stores.vectors._BATCH = 50; potard.cli.main()"
)


def start(*arguments, program=POTARD, room=None):
    """`room` caps every file's size: past it, a write fails as it does on a full disk."""

    def prepare():
        signal.signal(signal.SIGINT, signal.default_int_handler)
        if room:
            resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

    command = [sys.executable, "-c", program, *map(str, arguments)]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.Popen(command, text=True, preexec_fn=prepare, **pipes)


def wait_until(is_midway, process):
    while not is_midway():
        assert process.poll() is None, process.stderr.read()
        time.sleep(0.005)


def break_midway(fault, arguments, is_midway, room):
    process = start(*arguments, room=None if FAULTS[fault] else room)
    if FAULTS[fault]:
        wait_until(is_midway, process)
        process.send_signal(FAULTS[fault])
    _, errors = process.communicate()
    assert process.returncode
    assert "Traceback" not in errors
    assert is_midway(), "what was finished is kept"


@pytest.fixture(autouse=True)
def own_cache(cache, tmp_path, monkeypatch):
    """What a fault does to the cache is part of the test."""
    (tmp_path / "cache").mkdir()
    (tmp_path / "cache/models").symlink_to(cache / "models")
    monkeypatch.setenv("POTARD_CACHE", str(tmp_path / "cache"))


@pytest.fixture
def facts(tmp_path):
    lines = (json.dumps({"text": f"Fact {n % 40} of {n // 40}."}) for n in range(1000))
    (tmp_path / "facts.jsonl").write_text("\n".join(lines))
    return tmp_path / "facts.jsonl"


@pytest.fixture
def bank(tmp_path):
    text = "".join(f"{n}. Is {n} even?\nA. Yes\nB. No\nAnswer: {'AB'[n % 2]}\n" for n in range(60))
    (tmp_path / "bank.txt").write_text(text)
    return tmp_path / "bank.txt"


@pytest.mark.parametrize("fault", FAULTS)
def test_broken_index_is_finished_by_the_same_command(fault, facts, cli):
    tools = Potard(preset="quick").tools
    # With this much room, the one write that fails is the one that Chroma does not report.
    is_midway = partial(tools.library.fact, "embedded" if FAULTS[fault] else "state")
    break_midway(fault, ["index", facts, *QUICK], is_midway, 1_500_000)
    assert tools.vectors.pending
    assert cli("index", facts, *QUICK).status == 0
    passages = tools.library.after(0, 9999)
    vectors = tools.static_embedder.embed([passage.titled for passage in passages.values()])
    found = {row for rows in tools.vectors.search(vectors, 5) for row in rows}
    assert (len(passages), found) == (1000, passages.keys())


@pytest.mark.parametrize("fault", FAULTS)
def test_broken_run_is_finished_by_the_same_command(fault, bank, cli, tmp_path):
    run, command = Run(tmp_path / "run"), ["run", bank, "--out", tmp_path / "run", *QUICK]
    break_midway(fault, command, run.answers, 70_000)
    before = run.answers()
    assert len(before) < 60
    assert cli(*command).status == 0
    lines = (run.folder / "answers.jsonl").read_text().splitlines()
    assert [json.loads(line)["id"] for line in lines] == [str(n) for n in range(1, 61)]
    assert before.items() <= run.answers().items()
    assert run.traces().keys() == run.answers().keys()


@pytest.mark.parametrize("fault", FAULTS)
def test_broken_learning_is_finished_by_the_same_command(fault, bank, cli):
    store = Potard(preset="quick").tools.precedents
    break_midway(fault, ["learn", bank, *QUICK], store.papers, 150_000)
    assert not store.fits()
    learned = json.loads(cli("learn", bank, *QUICK, "--json").out)
    assert (learned["precedents"], learned["changed"], learned["errors"]) == (60, 0, [])
    assert store.fits()


@pytest.mark.parametrize("fault", FAULTS)
def test_broken_download_is_finished_by_the_same_call(fault, tmp_path):
    wiki, path, resumed = Wiki({"C": range(200)}), tmp_path / "wikipedia.jsonl", threading.Event()

    def respond(*request):
        if FAULTS[fault] and len(wiki.requests) == 3:
            stalled.set()
            resumed.wait()
        return wiki(*request)

    stalled = threading.Event()
    program = (
        "import sys, pathlib; from potard.stores.wikipedia import download;"
        "download(sys.argv[1], ['C'], pathlib.Path(sys.argv[2]))"
    )
    with serving(respond) as url:
        process = start(url, tmp_path, program=program, room=None if FAULTS[fault] else 5000)
        if FAULTS[fault]:
            wait_until(stalled.is_set, process)
            process.send_signal(FAULTS[fault])
        process.communicate()
        resumed.set()
        assert process.returncode
        assert 50 <= path.read_bytes().count(b"\n") < 200
        wikipedia.download(url, ["C"], tmp_path)
    assert [json.loads(line)["id"] for line in path.read_bytes().splitlines()] == list(range(200))


def test_model_download_cut_short_is_not_taken_for_the_model(tmp_path, monkeypatch):
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "hub"))
    program = f"from potard.tools.hub import locate; print(locate({SMALL_MODEL!r}).folder)"
    assert "could not be downloaded" in start(program=program, room=10_000_000).communicate()[1]
    folder, _ = start(program=program).communicate()
    assert Path(folder.strip(), "model.safetensors").stat().st_size > 200_000_000


@pytest.mark.usefixtures("with_notes")
def test_reader_goes_on_beside_a_writer_and_then_sees_its_work(facts, cli):
    potard = Potard(preset="quick", cache=False)
    assert potard.ask(OPIOID).choice == ["b"]
    writer = start("index", facts, *QUICK)
    wait_until(lambda: potard.tools.vectors.pending, writer)
    writer.send_signal(signal.SIGSTOP)
    assert "Another Potard process is writing" in cli("index", NOTES, *QUICK).err
    writer.send_signal(signal.SIGCONT)
    while writer.poll() is None:
        assert "Naloxone" in potard.ask(OPIOID).evidence["b"].text
    assert writer.returncode == 0, writer.stderr.read()
    last = max(passages := potard.tools.library.after(0, 9999))
    vector = potard.tools.static_embedder.embed([passages[last].titled])
    assert last in potard.tools.vectors.search(vector, 5)[0]


def test_run_is_read_while_it_is_written_and_a_second_writer_is_told(bank, cli, tmp_path):
    command = ["run", bank, "--out", tmp_path / "run", *QUICK]
    writer = start(*command)
    wait_until(Run(tmp_path / "run").answers, writer)
    writer.send_signal(signal.SIGSTOP)
    assert "Another Potard process is writing" in cli(*command).err
    assert json.loads(cli("score", tmp_path / "run", "--json").out)["questions"] == 60
    writer.send_signal(signal.SIGCONT)
    assert writer.wait() == 0


OFFLINE = """
import json, os, sys
def refuse(event, details):
    if event in {"socket.connect", "socket.getaddrinfo", "socket.gethostbyname", "socket.sendto"}:
        print("Attempted:", event, details, file=sys.stderr, flush=True)
        os._exit(9)
sys.addaudithook(refuse)
from potard.cli import main
for arguments in json.loads(sys.argv[1]):
    sys.argv[1:] = arguments
    try:
        main()
    except SystemExit as stop:
        assert not stop.code, arguments
"""


def test_local_commands_attempt_no_connection(tmp_path, monkeypatch):
    model, run = ["--model", SMALL_MODEL], tmp_path / "run"
    Potard(model=SMALL_MODEL).ask(OPIOID)  # The models are on disk.
    monkeypatch.setenv("LANGSMITH_TRACING", "true")
    commands = [
        ["setup", "quick"],
        ["index", NOTES],
        ["learn", EXAM],
        ["ask", OPIOID, *model],
        ["run", EXAM, "--out", run],
        ["score", run],
        ["compare", run, run],
        ["check", EXAM],
        ["convert", EXAM, "--to", "anki"],
        ["convert", run, "--to", "html"],
        ["tune", EXAM, "--limit", "2"],
        ["demo", "--limit", "1"],
    ]
    process = start(json.dumps(commands, default=str), program=OFFLINE)
    _, errors = process.communicate()
    assert process.returncode == 0, errors
