"""Every command and screen, on an input and on one ten times larger."""

from collections.abc import Iterator
from pathlib import Path

from benchmarks import desk
from benchmarks.graphs import DDI_TRAIN, WWQ
from benchmarks.material import home, new_home, pasted
from benchmarks.terminal import EMPTY_EDITOR, opened, paste
from benchmarks.timing import timed, timed_process
from potard import Potard, Run
from potard.home import Home

_FUNCTION_KEYS = {2: "\x1bOQ", 3: "\x1bOR", 4: "\x1bOS", 5: "\x1b[15~"}
_CTRL_R = "\x12"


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
    exam, bank = (desk.write_exam(count * scale, folder) for count in (30, 600))
    yield "run", ["run", exam, "--out", folder / "first", "--no-cache"]
    yield "run again", ["run", exam, "--out", folder / "first"]
    yield "tune", ["tune", exam, "--out", folder / "tuned.toml", "--no-cache"]
    yield "check --doubts", ["check", exam, "--doubts", 10, "--no-cache"]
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
    paper = desk.questions(600 * scale)
    text = "\n\n".join(map(pasted, paper.questions[: 60 * scale]))
    bank: Path = own.root / f"exam-{600 * scale}.gift"
    steps = {
        "first frame": (EMPTY_EDITOR, ""),
        "Ask: paste": ("Read as", paste(text)),
        "Strategies": ("Objective", _FUNCTION_KEYS[5]),
        "Library": ("Passages:", _FUNCTION_KEYS[4]),
        "Library: first search": (".pdf, p.", f"\t\t{paste('paludisme')}\r"),
        "Practice": ("Review missed", _FUNCTION_KEYS[2]),
        "Practice: open": ("To go", f"{paste(bank)}\r"),
        "Practice: submit": ("Official key", _CTRL_R),
        "Runs": ("copy-0", _FUNCTION_KEYS[3]),
        "Runs: pick": ("Compare with", "\t\tc"),
        "Runs: compare": ("Gained", "\r"),
    }
    with opened(own) as terminal:
        for name, (shown, keys) in steps.items():
            yield name, timed(terminal.until, shown, keys)[0]
            terminal.settle()
    steps = {
        "view": ("Official key", ""),
        "view: sort": ("✘", "c"),
        "view: trace": ("Chance of one answer", "\r"),
    }
    with opened(own, "view", own.root / "run") as terminal:
        for name, (shown, keys) in steps.items():
            yield name, timed(terminal.until, shown, keys)[0]
            terminal.settle()
