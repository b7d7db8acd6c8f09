import io
import os
import re
import shlex
import shutil
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import pytest
import typer
from pydantic import BaseModel

from potard import Potard, Run, read_exam
from potard.cli import app
from potard.config import Recipe, Settings
from potard.exams.formats import gift, structured, table
from tests.files import write_pdf, write_xlsx
from tests.material import EXAM, NOTES, OPIOID, SMALL_MODEL, ScriptedChat
from tests.teaching import write_lines

ROOT = Path(__file__).parents[1]
DOCS = ROOT / "docs"
PAGES = {path.name: path.read_text("utf-8") for path in [ROOT / "README.md", *DOCS.glob("*.md")]}
# These need a server, a download, minutes or a terminal: parsed here, and run by other tests.
ONLY_PARSED = re.compile(
    r"^potard$|://|^potard (setup|fetch|train|demo|missed|kg extract)|--(category|loader)|runs/nli"
)


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", PAGES[page], re.DOTALL)


def commands(page):
    lines = (
        line.partition("  #")[0].strip() for b in blocks(page, "sh") for line in b.splitlines()
    )
    return [line for line in lines if line.startswith("potard")]


@pytest.fixture
def desk(tmp_path, monkeypatch, home):
    """A folder with the files that the pages name."""
    monkeypatch.chdir(tmp_path)
    home.mkdir()
    (home / "config.toml").write_text(
        f'model = "{SMALL_MODEL}"\nverifier = "model"\nensemble.budget = 10'
    )
    shutil.copytree(NOTES, "cours")
    exam = read_exam(EXAM).first(2)
    for name in ("train.json", "dev.json", "exam.txt"):
        Path(name).write_text("".join(structured.write_jsonl(exam)), "utf-8")
    paper = ["1. Which is a metal?", "A. Iron", "B. Air"]
    for name, lines in {
        "annales.pdf": [*paper, "Answer: A"],
        "sujet.pdf": paper,
        "cours/old.pdf": paper,
    }.items():
        write_pdf(Path(name), "\n".join(lines))
    write_xlsx(Path("annales.xlsx"), annales=table.exam_rows(exam))
    write_lines(
        Path("questions.jsonl"),
        [{"question": "What treats gout?", "answers": ["urn:potard:node:1"]}],
    )
    write_lines(Path("answers.jsonl"), [{"answer": "Naloxone reverses opioids."}])
    for name, text in {
        "question.txt": OPIOID,
        "annales.txt": f"{OPIOID}\nAnswer: B",
        "grille.csv": "1;A",
        "bank.gift": "".join(gift.write_gift(exam)),
        "answers.txt": f"{exam.questions[0].id};a",
        "edges.tsv": "1\ttreats\t2",
        "nodes.tsv": "id\tname\n1\tcolchicine\n2\tgout",
        "pairs.csv": "claim,evidence,label\nIron rusts.,Iron rusts in air.,supported",
    }.items():
        Path(name).write_text(text, "utf-8")


@pytest.mark.usefixtures("desk")
@pytest.mark.parametrize("page", ["README.md", "guide.md", "graphs.md", "checking.md"])
def test_shell_examples_run_in_order(page, cli, monkeypatch):
    if page == "checking.md":
        cli("index", "cours")
    runnable = [line for line in commands(page) if not ONLY_PARSED.search(line)]
    assert runnable
    for line in runnable:
        command, _, given = line.partition(" > ")[0].partition(" < ")
        monkeypatch.setattr(
            sys, "stdin", io.TextIOWrapper(io.BytesIO(Path(given).read_bytes() if given else b""))
        )
        done = cli(*shlex.split(command)[1:])
        assert done.status == 0, f"{line}\n{done.err}"


@pytest.mark.parametrize(
    "line", [line for page in PAGES for line in commands(page) if line != "potard"]
)
def test_shell_example_names_a_real_command_and_options(line):
    command, words = typer.main.get_command(app), shlex.split(re.split(" [<>] ", line)[0])[1:]
    while hasattr(command, "commands"):
        command = command.commands[words.pop(0)]
    assert command.make_context(command.name, words).args == []


@pytest.mark.parametrize("page", ["api.md", "strategies.md"])
def test_python_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (example,) = blocks(page, "python")
    assert "assert" in example
    exec(example, {})


@pytest.mark.parametrize(
    "example", blocks("configuration.md", "toml") + blocks("training.md", "toml")
)
def test_config_examples_load_and_change_something(example, tmp_path):
    (tmp_path / "example.toml").write_text(example)
    assert Potard(config=tmp_path / "example.toml").settings != Potard().settings


@pytest.mark.usefixtures("with_notes")
def test_researchers_package_and_script(tmp_path):
    install = [
        sys.executable,
        "-m",
        "pip",
        "install",
        "--quiet",
        "--no-deps",
        "--target",
        tmp_path / "site",
    ]
    subprocess.run([*install, ROOT / "examples/longest"], check=True)
    script = [sys.executable, ROOT / "examples/compare_longest.py", EXAM, tmp_path]
    printed = subprocess.check_output(
        script, env=os.environ | {"PYTHONPATH": str(tmp_path / "site")}, text=True
    )
    assert re.search(r"^multiple: \d+ questions, EMR \+0.0 \[0.0, 0.0\]", printed, re.MULTILINE)
    routes = {
        (answer.type == "single", answer.strategy)
        for answer in Run(tmp_path / "longest").answers().values()
    }
    assert routes == {(True, "longest"), (False, "ensemble")}


@pytest.mark.usefixtures("with_notes")
def test_researchers_strategy_asks_the_model_with_its_own_prompt(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "examples/longest")
    plugins = {"examiner": import_module("potard_longest.examiner").strategy}
    chat = ScriptedChat(script=lambda turn: 0.9 if turn.endswith("writes: Naloxone") else 0.1)
    trace = Potard(strategy="examiner", plugins=plugins, chat_model=chat).trace(OPIOID)
    assert trace.answer.choice == ["b"]
    assert "Naloxone reverses an opioid overdose" in trace.steps[2].calls[1].prompt


def test_architecture_draws_the_compiled_graph():
    potard = Potard(preset="quick")
    names = dict.fromkeys(potard.answerer.strategies.names, "strategies")
    edges = {
        f"    {names.get(e.source, e.source)} {'-.->' if e.conditional else '-->'} "
        f"{names.get(e.target, e.target)}\n"
        for e in potard.graph.get_graph().edges
    }
    assert blocks("architecture.md", "mermaid") == ["graph LR\n" + "".join(sorted(edges))]


def test_links_between_pages_lead_somewhere():
    for page, text in PAGES.items():
        for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", text):
            path = (ROOT if page == "README.md" else DOCS) / (target or page)
            assert path.exists(), f"{page}: {target}"
            titles = (
                re.findall(r"^#+ (.*)", path.read_text("utf-8"), re.MULTILINE) if anchor else []
            )
            assert not anchor or anchor in [
                re.sub(r"[^\w -]", "", t).lower().replace(" ", "-") for t in titles
            ], anchor


def test_every_setting_is_documented():
    table = PAGES["configuration.md"].split("## ")[2]
    names = set()
    for name, value in Settings(preset="small"):
        names |= {f"{name}.{key}" for key, _ in value} if isinstance(value, BaseModel) else {name}
    assert set(re.findall(r"^\| `([\w.]+)`", table, re.MULTILINE)) == names
    assert all(f"`{name}`" in PAGES["training.md"] for name in Recipe.model_fields)
