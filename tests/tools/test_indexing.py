import gzip
import json
import sqlite3
import threading

import numpy as np
import pytest

from potard import Potard, PotardError
from potard.files import sole_writer
from potard.stores import vectors
from tests.files import read_passages, write_pdf
from tests.material import OPIOID, serving


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "cours").mkdir()
    return tmp_path / "cours"


def texts(potard):
    return sorted(passage.text for passage in potard.tools.library.after(0, 1000).values())


def nearest(potard, query="anything"):
    return potard.tools.vectors.search(potard.tools.static_embedder.embed([query]), 100)[0]


def test_evidence_names_its_pdf_page(folder):
    write_pdf(folder / "tox.pdf", "Iron is a metal.", "", "Naloxone reverses an opioid overdose.")
    potard = Potard(preset="quick")
    potard.index(folder)
    evidence = potard.ask(OPIOID).evidence["b"]
    assert (evidence.file, evidence.page) == (str(folder / "tox.pdf"), 3)
    assert evidence.text == "Naloxone reverses an opioid overdose."


def test_each_kind_of_file_gives_its_text_and_title(folder):
    (folder / "le_fer.TXT").write_bytes(
        "Il est stocké dans le foie, lié à la ferritine.".encode("cp1252")
    )
    (folder / "b.md").write_text("# Ions\n## Zinc\nIt is grey.")
    (folder / "c.jsonl.gz").write_bytes(gzip.compress(b'\n{"Title": "Tin", "text": "It melts."}\n'))
    read = {p.title: p.text for path in folder.iterdir() for p in read_passages(path)}
    assert read["le fer"] == "Il est stocké dans le foie, lié à la ferritine."
    assert read["Ions › Zinc"] == "It is grey."
    assert read["Tin"] == "It melts."


def test_long_text_is_split_without_losing_a_word(folder):
    text = " ".join(f"Sentence number {n} is here." for n in range(300))
    (folder / "a.txt").write_text(text)
    passages = [passage.text for passage in read_passages(folder / "a.txt")]
    assert max(map(len, passages)) <= 800
    assert " ".join(passages) == text


def test_bad_files_are_named_and_the_rest_go_on(folder):
    write_pdf(folder / "scan.pdf", "")
    (folder / "broken.pdf").write_bytes(b"%PDF-1.4 no more")
    (folder / "cut.jsonl").write_text('{"text": "Half of a file."}\n{"te')
    (folder / "photo.png").write_bytes(b"\x89PNG")
    (folder / "good.txt").write_text("Iron is a metal.")
    potard = Potard(preset="quick")
    report = potard.index(folder)
    broken, cut, scan = report.errors
    assert "broken.pdf: a damaged PDF" in broken
    assert "cut.jsonl, line 2" in cut
    assert "scan.pdf has no text" in scan
    assert report.skipped == [str(folder / "photo.png")]
    assert texts(potard) == ["Iron is a metal."]


def test_only_changed_files_are_redone_and_nothing_old_remains(folder):
    for name in ("same", "edited", "deleted"):
        (folder / f"{name}.txt").write_text(f"The {name} file.")
    potard = Potard(preset="quick")
    potard.index(folder)
    (folder / "edited.txt").write_text("New words.")
    (folder / "deleted.txt").unlink()
    report = potard.index(folder)
    assert (report.indexed, report.unchanged, report.removed) == tuple(
        [str(folder / f"{name}.txt")] for name in ("edited", "same", "deleted")
    )
    assert texts(potard) == ["New words.", "The same file."]
    assert len(nearest(potard)) == 2


def test_deleted_file_is_forgotten_by_the_command_that_indexed_it(folder):
    (folder / "a.jsonl").write_text('{"text": "Iron is a metal."}\n{"text": "\\ufffd"}')
    potard = Potard(preset="quick")
    assert potard.index(folder / "a.jsonl").passages == 1
    (folder / "a.jsonl").unlink()
    assert potard.index(folder / "a.jsonl").passages == 0


def test_dump_keeps_its_categories_and_new_ones_add_to_them(folder):
    pages = "".join(
        f"<page><title>T</title><revision><text>{name} ici. [[Catégorie:{name}]]</text>"
        "</revision></page>"
        for name in ("Fer", "Zinc", "Lyon")
    )
    (folder / "wiki.xml").write_text(f"<mediawiki>{pages}</mediawiki>")
    potard = Potard(preset="quick")
    for categories in (["Fer"], ["Zinc"], []):
        potard.index(folder, categories=categories)
    assert texts(potard) == ["Fer ici.", "Zinc ici."]


@pytest.mark.parametrize("reply", [(500, {}, b"oops"), (200, {}, b"<html>"), None], ids=str)
def test_chroma_server_that_fails_or_stalls_is_named(folder, monkeypatch, reply):
    monkeypatch.setattr(vectors, "_SERVER_SECONDS", 0.2)
    (folder / "a.txt").write_text("Iron is a metal.")
    over = threading.Event()
    with serving(lambda *_: reply or (over.wait(), (200, {}, b""))[1]) as url:
        with pytest.raises(PotardError, match=f"Chroma server at {url} does not answer"):
            Potard(preset="quick", retrieval={"chroma": url}).index(folder)
        over.set()


def test_interrupted_indexing_resumes_where_it_stopped(folder, monkeypatch):
    monkeypatch.setattr(vectors, "_BATCH", 4)
    lines = (json.dumps({"text": f"Fact number {n}."}) for n in range(10))
    (folder / "facts.jsonl").write_text("\n".join(lines))

    def interrupt(task, done, _total):
        if task == "Embedding passages" and done:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        Potard(preset="quick").index(folder, progress=interrupt)
    potard = Potard(preset="quick")
    assert potard.tools.vectors.pending == 6
    potard.index(folder)
    assert sorted(nearest(potard)) == list(range(1, 11))


@pytest.mark.usefixtures("with_notes")
def test_other_embedder_is_refused_until_the_library_is_rebuilt():
    potard = Potard(preset="quick", retrieval={"index_vectors": "full"})
    with pytest.raises(PotardError, match="Rebuild it with: potard index --rebuild"):
        potard.ask(OPIOID)
    potard.index(rebuild=True)
    assert potard.ask(OPIOID).choice == ["b"]


def test_second_writer_is_told(folder, home):
    with sole_writer(home / "library"), pytest.raises(PotardError, match="Another Potard process"):
        Potard(preset="quick").index(folder)


@pytest.mark.usefixtures("with_notes")
def test_library_of_a_later_format_is_refused(home):
    sqlite3.connect(home / "library/passages.sqlite").execute("PRAGMA user_version = 99")
    with pytest.raises(PotardError, match="format 99"):
        Potard(preset="quick").ask(OPIOID)


def test_int8_embedder_agrees_with_sentence_transformers():
    from sentence_transformers import SentenceTransformer

    tools = Potard(preset="quick").tools
    sentences = [
        "Le fer.",
        "Naloxone reverses an opioid overdose within a few minutes.",
        "Le zinc est gris.",
    ]
    reference = SentenceTransformer(str(tools.embedder_placement.files.folder))
    expected = reference.encode(sentences, normalize_embeddings=True)
    assert tools.embedder_placement.int8
    assert np.sum(tools.embedder.embed(sentences) * expected, axis=1).min() > 0.995
    plain = Potard(preset="quick", int8=False).tools.embedder
    assert plain.embed(sentences) == pytest.approx(expected, abs=1e-4)
