"""Every command and screen, on an input and on one ten times larger."""

from collections.abc import Iterator
from typing import NamedTuple

from benchmarks import desk
from benchmarks.graphs import DDI_TRAIN, WWQ
from benchmarks.material import home, new_home, pasted
from benchmarks.terminal import EMPTY_EDITOR, opened, paste
from benchmarks.timing import timed, timed_process
from potard import Potard, Run
from potard.home import Home

_FUNCTION_KEYS = {2: "\x1bOQ", 3: "\x1bOR", 4: "\x1bOS", 5: "\x1b[15~"}
_CTRL_R = "\x12"


class _Step(NamedTuple):
    name: str
    keys: str
    shown: str
    before: tuple[str, ...] = ()
    """Keys that are not timed."""


def sizes() -> dict:
    results: dict[str, list] = {}
    for scale in (1, 10):
        with new_home() as fresh:
            fresh.config.write_text('preset = "quick"')
            for name, arguments in _commands(fresh, scale):
                timing = timed_process("potard", *arguments, home=fresh)
                results.setdefault(name, []).append(timing["seconds"])
            for name, seconds in _screens(fresh, scale):
                results.setdefault(name, []).append(round(seconds, 2))
    return {"sizes": results}


def _commands(own: Home, scale: int) -> Iterator[tuple[str, list]]:
    """In the order in which a user might give them. Each is run before the next is made."""
    folder = own.root
    course = desk.write_course(10 * scale, folder / "course")
    yield "index", ["index", course]
    yield "index again", ["index", course]
    yield "index --list", ["index", "--list"]
    yield "learn", ["learn", desk.write_exam(50 * scale, folder)]
    yield "learn --list", ["learn", "--list"]
    yield "ask", ["ask", pasted(desk.questions(1000).questions[-1])]
    bank = desk.write_exam(600 * scale, folder)
    # Each has questions of its own, so that none finds another's in the cache.
    exam, second, third = (desk.write_exam(30 * scale, folder, skip) for skip in (1000, 2000, 3000))
    yield "run", ["run", exam, "--out", folder / "first"]
    yield "run again", ["run", exam, "--out", folder / "first"]
    yield "tune", ["tune", second, "--out", folder / "tuned.toml"]
    yield "check --doubts", ["check", third, "--doubts", 10]
    yield "check", ["check", bank]
    yield "convert --to csv", ["convert", bank, "--to", "csv"]
    run = desk.repeated(Run(folder / "first"), 600 * scale, folder / "run").folder
    yield "score", ["score", run]
    yield "compare", ["compare", run, run]
    yield "convert --to html", ["convert", run, "--to", "html"]
    desk.fill_history(own, Run(run), (folder / f"copy-{n}" for n in range(10)))
    yield "missed --to anki", ["missed", "--to", "anki"]
    claims = desk.write_sentences("fr/morfitt", 10 * scale, folder / "claims.txt")
    yield "verify", ["verify", claims]
    yield "train types", ["train", "types", bank, "--limit", 50 * scale]
    yield "index --remove", ["index", "--remove", course / "0.pdf"]
    yield "kg load", ["kg", "load", desk.write_graph(scale / 10, folder)]
    yield "kg ask", ["kg", "ask", "What is the capital of Jamaica?", "--json"]
    yield "kg eval", ["kg", "eval", WWQ, "--limit", 40 * scale]
    trained = Potard(home=home("ddi"), preset="quick")
    for kind in ("ddi", "tagger"):
        if not trained.tools.trained.find(kind):
            trained.train(kind, DDI_TRAIN)
        (own.trained / kind).symlink_to((trained.home.trained / kind).resolve())
    drugs = desk.write_sentences("en/drugbank", 100 * scale, folder / "drugs.txt")
    yield "kg extract", ["kg", "extract", drugs]


def _screens(own: Home, scale: int) -> Iterator[tuple[str, float]]:
    paper = "\n\n".join(map(pasted, desk.questions(60 * scale).questions))
    bank = own.root / f"exam-{600 * scale}-0.gift"
    tabs = [
        _Step("first frame", "", EMPTY_EDITOR),
        _Step("Ask: paste", paste(paper), "Read as"),
        _Step("Strategies", _FUNCTION_KEYS[5], "Objective"),
        _Step("Library", _FUNCTION_KEYS[4], "Passages:"),
        _Step("Library: first search", "\r", ".pdf,", before=("\t\t", "paludisme")),
        _Step("Practice", _FUNCTION_KEYS[2], "Review missed"),
        _Step("Practice: open", "\r", "To go", before=(paste(bank),)),
        _Step("Practice: submit", _CTRL_R, "Official key"),
        _Step("Runs", _FUNCTION_KEYS[3], "copy-0"),
        _Step("Runs: compare", "\r", "Gained", before=("\t\t", "c")),
    ]
    run = [
        _Step("view", "", "Official key"),
        _Step("view: sort", "c", "✘"),
        _Step("view: trace", "\r", "Chance of one answer"),
    ]
    for arguments, steps in (((), tabs), (("view", own.root / "run"), run)):
        with opened(own, *arguments) as terminal:
            for step in steps:
                for keys in step.before:
                    terminal.until("", keys)
                    terminal.settle()
                yield step.name, timed(terminal.until, step.shown, step.keys)[0]
                terminal.settle()
