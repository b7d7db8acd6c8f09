"""The public exams and corpora that the benchmarks use, and the libraries built from them."""

import json
import os
import sys
import tempfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from potard import Potard, Question
from potard.files import write_atomically
from potard.home import Home

DATA = Path(os.environ.get("POTARD_BENCH_DATA", "../shared/data"))
BUILD = Path("build")
CORPORA = DATA / "corpora"
FRENCH_TRAIN = DATA / "exams/frenchmedmcqa/train.json"
FRENCH_DEV = DATA / "exams/frenchmedmcqa/dev.json"
OPENBOOK_DEV = DATA / "exams/openbookqa/dev_complete.jsonl"
BOOK = DATA / "exams/openbookqa/openbook.txt"
LIBRARIES = {"corpora": CORPORA, "book": BOOK}
# Name: exam, library, whether it is searched, and how many questions.
TASKS = {
    "french": (FRENCH_DEV, "corpora", True, None),
    "openbook": (OPENBOOK_DEV, "book", True, 150),
    "closedbook": (OPENBOOK_DEV, "book", False, 150),
}


def home(name: str) -> Home:
    """A home of the benchmarks' own, which shares the user's converted models and cache."""
    return Home(BUILD / "homes" / name, Home.locate().cache)


@contextmanager
def new_home() -> Iterator[Home]:
    """Nothing but the converted models: no token has a static vector yet."""
    with tempfile.TemporaryDirectory() as folder:
        fresh = Home(Path(folder), Path(folder, "cache"))
        fresh.cache.mkdir()
        (fresh.cache / "models").symlink_to(home("").cache / "models")
        yield fresh


def with_library(library: str, preset: str = "small", **settings: object) -> Potard:
    potard = Potard(home=home(library), preset=preset, **settings)
    potard.index(LIBRARIES[library])
    return potard


def learned(
    preset: str, library: str = "corpora", name: str = "learned", **settings: object
) -> Potard:
    """A home with a library and the precedents, which the other benchmarks' homes must not have."""
    own = home(f"{library}-{name}")
    precedents = home("precedents").root
    if not own.root.exists():
        own.root.mkdir(parents=True)
        precedents.mkdir(exist_ok=True)
        own.library.symlink_to(with_library(library).home.library.resolve())
        own.precedents.symlink_to(precedents.resolve())
    return Potard(home=own, preset=preset, **settings)


def pasted(question: Question) -> str:
    return "\n".join([question.stem, *(f"{k}. {text}" for k, text in question.options.items())])


def load(name: str) -> dict:
    path = BUILD / f"{name}.json"
    return json.loads(path.read_text()) if path.exists() else {}


def record(name: str, results: dict) -> None:
    """Add to `build/NAME.json`, so that a benchmark's parts can also be run one by one."""
    print(json.dumps(results), flush=True)
    write_atomically(BUILD / f"{name}.json", json.dumps(load(name) | results, indent=2) + "\n")


def run_parts(name: str, parts: Mapping[str, Callable[[], dict]]) -> None:
    """Those that the command line names, or all."""
    for part in sys.argv[1:] or parts:
        record(name, {part: parts[part]()})
