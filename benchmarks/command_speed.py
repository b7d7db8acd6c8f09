"""Whole commands, from process start to exit."""

from benchmarks.material import FRENCH_DEV, FRENCH_TRAIN, learned, pasted
from benchmarks.timing import timed_process
from potard import read_exam

_REPEATS = 3


def commands() -> dict:
    """`ask` runs with all the corpora indexed and train learned."""
    potard = learned("quick")
    if not potard.tools.precedents.state:
        potard.learn(FRENCH_TRAIN)
    question = pasted(read_exam(FRENCH_DEV).questions[0])
    published = FRENCH_DEV.with_name("published-dev") / "gpt-4-0314.txt"
    lines = {
        "help": ["--help"],
        "score": ["score", published, "--key", FRENCH_DEV],
        "convert": ["convert", FRENCH_DEV, "--to", "jsonl"],
        "ask_quick": ["ask", question, "--preset", "quick", "--no-cache"],
        "ask_small": ["ask", question, "--preset", "small", "--no-cache"],
    }
    results = {}
    for name, arguments in lines.items():
        runs = [timed_process("potard", *arguments, home=potard.home) for _ in range(_REPEATS)]
        results[name] = sorted(runs, key=lambda run: run["seconds"])[_REPEATS // 2]
    return {"commands": results}
