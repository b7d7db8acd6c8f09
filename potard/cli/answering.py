"""`ask`, `run` and `demo`."""

import tempfile
from collections import Counter
from functools import partial
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from potard.cli.options import AsJson, CountFrom, Flags, KeyFile, Limit, with_flags
from potard.cli.terminal import emit, out, progress_bar, read_input, say, show


@with_flags()
def ask(
    flags: Flags,
    text: Annotated[str | None, Argument(help="The stem and its options. Default: stdin.")] = None,
    as_json: AsJson = False,
) -> None:
    """Answer one pasted question.

    Example: potard ask "Which is a loop diuretic? (a) Furosemide (b) Amiloride"
    """
    from potard.display.answers import answer_view
    from potard.exams.formats import parse_question

    question = parse_question(
        read_input("Paste the question and its options") if text is None else text
    )
    answer = flags.open().ask(question)
    show(answer, partial(answer_view, question), as_json=as_json)
    raise typer.Exit(answer.status != "ok")


@with_flags()
def run(
    flags: Flags,
    exam: Annotated[Path, Argument(help="An exam file.")],
    folder: Annotated[Path, Option("--out", metavar="DIR", help="Where answers and traces go.")],
    key: KeyFile = None,
    count_from: CountFrom = None,
    limit: Limit = None,
    ray: Annotated[str | None, Option(metavar="ADDRESS", help="Use a Ray cluster.")] = None,
    as_json: AsJson = False,
) -> None:
    """Answer an exam. The same command again resumes.

    Example: potard run dev.json --out runs/dev --strategy binary --strategy single=direct
    """
    from potard.exams.formats import read_exam

    questions = read_exam(exam, key=key, count_from=count_from)
    potard = flags.open()
    with progress_bar() as progress:
        answers = potard.run(questions, folder, limit=limit, ray=ray, progress=progress).answers()
    counts = Counter(answer.status for answer in answers.values())
    summary = f"{folder}: {', '.join(f'{count} {status}' for status, count in counts.items())}"
    show({"run": folder, "questions": len(answers)} | counts, lambda _: summary, as_json=as_json)
    if not as_json:
        say(
            "The same command retries the failures."
            if "failed" in counts
            else f"Next: potard score {folder}"
        )
    raise typer.Exit("failed" in counts)


@with_flags(
    "preset", "config", "model", "server", "strategy", "objective", "prompts", "retrieval", "cache"
)
def demo(flags: Flags, limit: Limit = None, as_json: AsJson = False) -> None:
    """Answer a sample exam from sample notes, apart from your own library."""
    from potard.api import Potard
    from potard.batch.report import score
    from potard.config import load_settings
    from potard.display.answers import answer_view
    from potard.display.reports import summary_view
    from potard.home import SAMPLE, Home
    from potard.onboarding import for_sample

    home = Home.locate()
    settings = for_sample(load_settings(home, flags.config, flags.layer()))
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        potard = Potard(home=home.apart(Path(folder)), **settings)
        with progress_bar() as progress:
            potard.index(SAMPLE / "notes", progress=progress)
            sample = potard.run(
                SAMPLE / "exam.txt", Path(folder, "run"), limit=limit, progress=progress
            )
        exam = sample.exam()
        answers = sample.answers()
        report = score(sample)
    if as_json:
        emit([report.model_dump_json() + "\n"])
    else:
        for question in exam.questions:
            out.print(answer_view(question, answers[question.id], exam.keys[question.id]), "")
        out.print(summary_view(report))
        say("The sample is model-written. Add your own notes with: potard index FOLDER")
    raise typer.Exit("failed" in report.unanswered)
