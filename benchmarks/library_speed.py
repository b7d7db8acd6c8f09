"""Indexing and retrieval, beside the stock pipeline and at two sizes."""

import gzip
import json
from pathlib import Path
from statistics import mean, median

from benchmarks import stock_pipeline
from benchmarks.material import BOOK, CORPORA, FRENCH_DEV, OPENBOOK_DEV, new_home
from benchmarks.timing import timed, timed_process
from potard import Potard, read_exam

_SLICE = 6
_RECALL_QUESTIONS = 250
_LATENCY_QUESTIONS = 50


def _write_slice(folder: Path, step: int, target: Path, extra: tuple[str, ...] = ()) -> Path:
    lines = [
        line
        for path in sorted(folder.rglob("*.jsonl.gz"))
        for line in gzip.decompress(path.read_bytes()).splitlines()[::step]
    ]
    target.write_bytes(
        b"\n".join([*lines, *(json.dumps({"text": text}).encode() for text in extra)])
    )
    return target


def indexing() -> dict:
    """Both index a slice of the English corpora, with each fact of the book as a record."""
    records = [
        json.loads(line) for line in OPENBOOK_DEV.read_text().splitlines()[:_RECALL_QUESTIONS]
    ]
    exam = read_exam(OPENBOOK_DEV).first(_RECALL_QUESTIONS)
    queries = [f"{q.stem} {q.options[min(exam.keys[q.id])]}" for q in exam.questions]
    facts = tuple(line.strip('" ') for line in BOOK.read_text().splitlines())

    def recall(found: list[list[str]]) -> float:
        hits = (
            any(r["fact1"] in text for text in texts)
            for r, texts in zip(records, found, strict=True)
        )
        return round(100 * mean(hits), 1)

    with new_home() as fresh:
        source = _write_slice(CORPORA / "en", _SLICE, fresh.root / "slice.jsonl", facts)
        folder = fresh.root / "stock"
        ours = timed_process("potard", "index", source, home=fresh)
        stock = timed_process("benchmarks.stock_pipeline", source, folder, home=fresh)
        retriever = Potard(home=fresh, retrieval={"shortlist": 5, "sentences": 5}).tools.retriever
        ours["recall_at_5"] = recall(
            [[e.text for e in retriever.search("", [q], 0)[0].kept] for q in queries]
        )
        stock["recall_at_5"] = recall(stock_pipeline.search(folder, queries, 5))
        megabytes = round(source.stat().st_size / 1e6, 1)
    return {
        "speedup": {"indexing": round(stock["seconds"] / ours["seconds"], 2)},
        "indexing": {"megabytes": megabytes, "potard": ours, "stock": stock},
    }


def scale() -> dict:
    """All the corpora, and every tenth record of them."""
    results = {}
    for name, step in (("all", 1), ("tenth", 10)):
        with new_home() as fresh:
            source = _write_slice(CORPORA, step, fresh.root / "corpora.jsonl")
            results[name] = timed_process("potard", "index", source, home=fresh)
            potard = Potard(home=fresh, preset="quick", strategy="support", cache=False)
            questions = read_exam(FRENCH_DEV).questions[: _LATENCY_QUESTIONS + 1]
            _, *seconds = (timed(potard.ask, question)[0] for question in questions)
            results[name] |= {
                "passages": len(potard.tools.library),
                "evidence_ms_median": round(1000 * median(seconds)),
                "evidence_ms_worst": round(1000 * max(seconds)),
            }
    return {"scale": results}
