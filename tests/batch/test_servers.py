"""A real Chroma server and a real Ray cluster, both on loopback."""

import os
import signal
import sys
from pathlib import Path

import pytest

from potard import Potard, PotardError, Strategy
from tests.material import EXAM, NOTES, OPIOID, free_port, program

PROGRAMS = Path(sys.executable).parent


@pytest.fixture
def chroma(tmp_path):
    port = free_port()
    url = f"http://127.0.0.1:{port}"
    command = [
        PROGRAMS / "chroma",
        "run",
        "--path",
        tmp_path / "chroma",
        "--host",
        "127.0.0.1",
        "--port",
        str(port),
    ]
    with program(command, f"{url}/api/v2/heartbeat") as process:
        yield url, process


@pytest.fixture
def cluster(tmp_path, monkeypatch):
    """A head with no CPU, and two worker nodes."""
    from huggingface_hub.constants import HF_HOME

    # Without this file in its home, a Ray head probes the clouds' metadata services.
    (tmp_path / "ray_bootstrap_config.yaml").write_text("provider: {type: local}")
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("HF_HOME", HF_HOME)
    monkeypatch.setenv("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "0")  # Keeps Ray on loopback.
    monkeypatch.setenv("RAY_AUTH_MODE", "disabled")
    cluster = pytest.importorskip("ray.cluster_utils").Cluster()
    for cpus in (0, 1, 1):
        cluster.add_node(num_cpus=cpus, include_dashboard=False, node_ip_address="127.0.0.1")
    yield cluster.address
    cluster.shutdown()


def test_library_works_on_a_chroma_server_and_its_loss_is_named(chroma, home):
    url, process = chroma
    potard = Potard(preset="quick", cache=False, retrieval={"chroma": url, "lexical": False})
    potard.index(NOTES)
    assert potard.ask(OPIOID).evidence["b"].text.startswith("Naloxone reverses")
    assert not (home / "library/chroma").exists()
    process.kill()
    process.wait()
    with pytest.raises(PotardError, match="does not answer"):
        potard.ask(OPIOID)


def test_ray_run_survives_a_killed_worker_and_matches_a_local_run(chroma, cluster, tmp_path):
    driver, killed, workers = os.getpid(), tmp_path / "killed", tmp_path / "workers"
    workers.mkdir()

    def dies_once(state, tools):
        from potard.agent.nodes.support import support

        if os.getpid() != driver:
            (workers / str(os.getpid())).touch()
            if state.question.id == "4" and not killed.exists():
                killed.touch()
                os.kill(os.getpid(), signal.SIGKILL)
        return support(state, tools)

    plugins = {"dies": Strategy(dies_once, uses_model=False)}
    potard = Potard(
        preset="quick",
        strategy="dies",
        cache=False,
        plugins=plugins,
        retrieval={"chroma": chroma[0]},
    )
    potard.index(NOTES)
    spread, local = potard.run(EXAM, tmp_path / "a", ray=cluster), potard.run(EXAM, tmp_path / "b")
    assert len(list(workers.iterdir())) == 3
    assert spread.manifest == local.manifest
    answers = [
        [a.model_dump(exclude={"seconds"}) for a in run.answers().values()]
        for run in (spread, local)
    ]
    assert answers[0] == answers[1]
    assert all(answer["evidence"] for answer in answers[0])
