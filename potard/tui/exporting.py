"""Saving the missed questions as a file."""

from datetime import datetime
from pathlib import Path

from textual.dom import DOMNode

from potard.display.export import Format, export_exam
from potard.display.language import tr
from potard.display.text import harmless
from potard.files import write_atomically
from potard.tui import jobs
from potard.tui.screens.choice import ChoiceScreen
from potard.tui.workspace import Workspace

_ENDINGS: dict[Format, str] = {"anki": "txt", "csv": "csv", "gift": "gift"}


def export_missed(node: DOMNode, workspace: Workspace) -> None:
    """Ask for a format, and write a new file in the working folder."""
    exam = workspace.study.missed()

    def save(to: Format, job: jobs.Job) -> Path:
        evidence = workspace.potard().exam_evidence(exam, job.progress) if to == "anki" else {}
        content = "".join(export_exam(exam, to, evidence))
        path = Path.cwd() / f"missed-{datetime.now():%Y-%m-%d-%H%M%S}.{_ENDINGS[to]}"
        # Excel takes a file without a byte-order mark for Windows-1252.
        write_atomically(path, content.encode("utf-8-sig" if to == "csv" else "utf-8"))
        return path

    def announce(path: Path) -> None:
        node.app.notify(tr("Saved in {}", harmless(str(path))), timeout=20, markup=False)

    def start(to: Format | None) -> None:
        if to:
            jobs.start(node, tr("Exporting"), lambda job: save(to, job), announce)

    formats: list[tuple[str, Format]] = [
        (tr("Anki cards, with the evidence"), "anki"),
        (tr("A spreadsheet (CSV)"), "csv"),
        ("Moodle (GIFT)", "gift"),
    ]
    if exam.questions:
        node.app.push_screen(ChoiceScreen(tr("Export the missed questions as"), formats), start)
    else:
        node.app.notify(tr("No question is missed."))
