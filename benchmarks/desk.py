"""A user's files and history at some scale, from data that nothing was tuned on."""

import gzip
import json
import shutil
from collections.abc import Iterable
from itertools import cycle, islice
from pathlib import Path

from fpdf import FPDF
from more_itertools import sliced
from pyoxigraph import RdfFormat, parse, serialize

from benchmarks.graphs import SLICE, WWQ
from benchmarks.material import CORPORA, DATA
from potard import Run, read_exam
from potard.exams.formats.gift import write_gift
from potard.exams.question import Exam
from potard.home import Home
from potard.stores.study import Study
from potard.tools.sentences import split_sentences

_PAGE_CHARACTERS = 2500
_PAGES = 10


def questions(count: int, skip: int = 0) -> Exam:
    files = sorted((DATA / "exams/mediqal").glob("*.jsonl"))
    return Exam.of(
        "mediqal", [item for path in files for item in read_exam(path).keyed()][skip : skip + count]
    )


def write_exam(count: int, folder: Path, skip: int = 0) -> Path:
    path = folder / f"exam-{count}-{skip}.gift"
    path.write_text("".join(write_gift(questions(count, skip))), "utf-8")
    return path


def prose(corpus: str, characters: int) -> str:
    with gzip.open(CORPORA / f"{corpus}.jsonl.gz") as lines:
        return "\n".join(json.loads(line)["text"] for line in lines)[:characters]


def write_course(count: int, folder: Path) -> Path:
    """PDFs of ten pages."""
    folder.mkdir()
    text = prose("fr/morfitt", count * _PAGES * _PAGE_CHARACTERS)
    for number, own in enumerate(sliced(text, _PAGES * _PAGE_CHARACTERS)):
        pdf = FPDF()
        pdf.set_font("helvetica", size=9)
        for page in sliced(own.encode("latin-1", "ignore").decode("latin-1"), _PAGE_CHARACTERS):
            pdf.add_page()
            pdf.multi_cell(0, 4, page, align="L")
        pdf.output(folder / f"{number}.pdf")
    return folder


def write_sentences(corpus: str, count: int, path: Path) -> Path:
    path.write_text("\n".join(split_sentences(prose(corpus, 1000 * count))[:count]), "utf-8")
    return path


def write_graph(share: float, folder: Path) -> Path:
    """What the Wikidata slice says of its relations, of the first questions' entities, and of
    a share of the others."""
    triples = list(parse(gzip.decompress((SLICE / "graph.ttl.gz").read_bytes()), RdfFormat.TURTLE))
    asked = "".join(json.loads(line)["sparql"] for line in WWQ.read_text().splitlines()[:40])
    subjects = list(dict.fromkeys(triple.subject for triple in triples))
    kept = set(subjects[:: round(1 / share)])
    kept |= {s for s in subjects if "/P" in s.value or s.value.rpartition("/")[2] + " " in asked}
    serialize((t for t in triples if t.subject in kept), folder / "graph.ttl", RdfFormat.TURTLE)
    return folder / "graph.ttl"


def repeated(run: Run, count: int, folder: Path) -> Run:
    """Real answers and traces, again and again."""
    traces = list(islice(cycle(run.traces().values()), count))
    keyed = {item.question.id: item for item in run.exam().keyed()}
    exam = Exam.of("repeated", [keyed[trace.question.id] for trace in traces])
    large = Run(folder)
    with large.writing(exam, run.manifest):
        for question, trace in zip(exam.questions, traces, strict=True):
            answer = trace.answer.model_copy(update={"id": question.id})
            large.add(trace.model_copy(update={"question": question, "answer": answer}))
    return large


def fill_history(home: Home, run: Run, copies: Iterable[Path]) -> None:
    """Each question of the run has been asked, and a tenth of them missed; and it has copies."""
    study = Study(home.study)
    for trace in run.traces().values():
        study.keep(trace)
    for number, item in enumerate(questions(len(run.answers())).keyed()):
        study.attempt(item, points=min(number % 10, 1))
    for folder in copies:
        study.remember(shutil.copytree(run.folder, folder))
