"""Whole commands, from process start to exit."""

import tempfile

from benchmarks.material import FRENCH_DEV, FRENCH_TRAIN, learned, pasted
from benchmarks.timing import timed_process
from potard import read_exam

_REPEATS = 3
_RUN_QUESTIONS = {"quick": 312, "small": 50}


def commands() -> dict:
    """With all the corpora indexed, and no cached result."""
    potard = learned("quick")
    uncached = ["--no-cache", "--preset"]
    results = {
        "learn": timed_process(
            "potard", "learn", FRENCH_TRAIN, *uncached, "quick", home=potard.home
        )
    }
    for preset, count in _RUN_QUESTIONS.items():
        with tempfile.TemporaryDirectory() as folder:
            run = ["run", FRENCH_DEV, "--out", folder, "--limit", count, *uncached, preset]
            results[f"run_{preset}_{count}"] = timed_process("potard", *run, home=potard.home)
    question = pasted(read_exam(FRENCH_DEV).questions[0])
    published = FRENCH_DEV.with_name("published-dev") / "gpt-4-0314.txt"
    lines = {
        "help": ["--help"],
        "score": ["score", published, "--key", FRENCH_DEV],
        "convert": ["convert", FRENCH_DEV, "--to", "jsonl"],
        "ask_quick": ["ask", question, *uncached, "quick"],
        "ask_small": ["ask", question, *uncached, "small"],
    }
    for name, arguments in lines.items():
        runs = [timed_process("potard", *arguments, home=potard.home) for _ in range(_REPEATS)]
        results[name] = sorted(runs, key=lambda run: run["seconds"])[_REPEATS // 2]
    return {"commands": results}
