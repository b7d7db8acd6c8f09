import shutil
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest
from hypothesis import settings

from potard import Potard
from potard.cli import main
from tests.material import NOTES, SMALL_MODEL
from tests.teaching import shallow_copy

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

SHARED = Path(__file__).parents[2] / "shared"


@pytest.fixture(scope="session", autouse=True)
def cache(tmp_path_factory, pytestconfig):
    """Converted models outlive the test run, in pytest's cache. Model calls do not."""
    folder = tmp_path_factory.mktemp("cache")
    (folder / "models").symlink_to(pytestconfig.cache.mkdir("models"))
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("POTARD_CACHE", str(folder))
        yield folder


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("POTARD_HOME", str(tmp_path / "home"))
    monkeypatch.delenv("POTARD_API_KEY", raising=False)
    return tmp_path / "home"


@pytest.fixture
def shared():
    if not SHARED.is_dir():
        pytest.skip("the public data is not beside the checkout")
    return SHARED / "data"


@pytest.fixture(scope="session")
def notes_home(tmp_path_factory):
    home = tmp_path_factory.mktemp("notes")
    Potard(home=home, preset="quick").index(NOTES)
    return home


@pytest.fixture
def with_notes(notes_home, home):
    """The sample notes are in the library."""
    shutil.copytree(notes_home, home)


@pytest.fixture(scope="session")
def shallow_model(tmp_path_factory):
    return shallow_copy(SMALL_MODEL, tmp_path_factory.mktemp("shallow"))


@dataclass
class Outcome:
    status: int
    out: str
    err: str


@pytest.fixture
def cli(monkeypatch, capsys):
    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["potard", *map(str, arguments)])
        with pytest.raises(SystemExit) as stopped:
            main()
        return Outcome(int(stopped.value.code or 0), *capsys.readouterr())

    return run
