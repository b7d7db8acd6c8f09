from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from potard import Potard
from potard.display.answers import place
from potard.terms import terms
from potard.tools.sentences import split_sentences


@pytest.mark.usefixtures("with_notes")
def test_each_query_gets_its_own_verbatim_sentence():
    queries = ["antidote de la warfarine", "salbutamol blood potassium"]
    french, english = Potard(preset="quick").tools.retriever.search("", queries, 0.35)
    assert french.kept[0].text == "L'antidote de la warfarine est la vitamine K."
    assert english.kept[0].title == "Salbutamol"
    for evidence in french.kept + english.kept:
        assert evidence.text in Path(evidence.file).read_text("utf-8")


@pytest.mark.usefixtures("with_notes")
def test_floor_can_differ_by_type():
    potard = Potard(preset="quick", retrieval={"floors": {"single-negative": 1}})
    options = " (a) Gentamicin (b) Meropenem"
    assert potard.ask("Which is a beta-lactam?" + options).evidence
    retrieval = (
        potard.trace("Which is not a beta-lactam?" + options).steps[1].update.retrievals["b"]
    )
    assert retrieval.kept == []
    assert retrieval.dropped[0].reason == "under the relevance floor of 1.0"


def test_evidence_comes_from_under_the_heading_that_names_the_topic(tmp_path):
    (tmp_path / "cours.md").write_text(
        "# Quinolones\n- Tendinopathies\n- Cible : ADN gyrase\n"
        "# Glycopeptides\n- Néphrotoxicité\n- Cible : peptidoglycane\n",
        "utf-8",
    )
    potard = Potard(preset="quick")
    potard.index(tmp_path / "cours.md")
    answer = potard.ask(
        "Concernant les glycopeptides :\nA. Leur cible est l'ADN gyrase\nB. Ils sont néphrotoxiques"
    )
    quoted = [answer.evidence[label].text for label in "ab"]
    assert quoted == ["Cible : peptidoglycane", "Néphrotoxicité"]
    assert place(answer.evidence["a"]) == "cours.md, Glycopeptides"


def test_heading_that_only_introduces_the_topic_hides_no_evidence(tmp_path):
    (tmp_path / "cours.md").write_text(
        "# Antibiotiques\nUn antibiotique agit sur les bactéries.\n"
        "# Aminosides\nLa gentamicine est ototoxique.\n# Cyclines\nElles colorent les dents.",
        "utf-8",
    )
    potard = Potard(preset="quick")
    potard.index(tmp_path / "cours.md")
    answer = potard.ask(
        "Concernant les antibiotiques :\nA. La gentamicine est ototoxique\n"
        "B. Les cyclines colorent les dents"
    )
    assert [answer.evidence[label].title for label in "ab"] == ["Aminosides", "Cyclines"]


def test_near_duplicate_is_dropped(tmp_path):
    (tmp_path / "a.txt").write_text("Lithium is cleared by the kidney.\nThe sky is blue today.")
    (tmp_path / "b.txt").write_text("LITHIUM is cleared by the kidneys!")
    potard = Potard(preset="quick")
    potard.index(tmp_path / "a.txt", tmp_path / "b.txt")
    (found,) = potard.tools.retriever.search("", ["lithium kidney"], 0.35)
    assert len(found.kept) == 1
    assert found.dropped[0].reason == "a near-duplicate of better evidence"


def test_dense_retrieval_alone_crosses_languages(tmp_path):
    (tmp_path / "a.txt").write_text("The heart pumps blood around the body.")
    (tmp_path / "b.txt").write_text("Cats sleep for most of the day.")
    retrieval = {"lexical": False, "index_vectors": "full", "shortlist": 0, "passages": 1}
    potard = Potard(preset="quick", retrieval=retrieval)
    potard.index(tmp_path / "a.txt", tmp_path / "b.txt")
    (found,) = potard.tools.retriever.search("", ["Le cœur fait circuler le sang"], 0.5)
    assert [evidence.text for evidence in found.kept] == ["The heart pumps blood around the body."]


@pytest.mark.usefixtures("with_notes")
def test_query_syntax_stays_text():
    library = Potard(preset="quick").tools.library
    (row,) = library.search(terms('"BUMETANIDES" NEAR( * terms: -'), 5)
    assert library.passages([row])[row].title == "Diurétiques"


def test_terms_ignore_case_accents_and_endings_but_keep_a_vitamins_letter():
    assert terms("Les HÉPARINES d'un β-bloquant") == terms("heparine beta bloquants")
    assert terms("vitamine A") != terms("vitamine D") != terms("vitamine")


def test_sentences_follow_wrapped_lines_and_initials():
    text = "- Due à S. Typhi, elle se\ntransmet par l'eau. On la traite.\n"
    text += "Un fait sans point\nAutre fait"
    assert split_sentences(text) == [
        "Due à S. Typhi, elle se\ntransmet par l'eau.",
        "On la traite.",
        "Un fait sans point",
        "Autre fait",
    ]


@given(
    st.lists(st.sampled_from(["Mot", "mot " * 30, ". ", "\n", "- ", ", ", "x" * 300])).map("".join)
)
def test_sentences_are_short_verbatim_spans(text):
    assert all(sentence in text and len(sentence) <= 290 for sentence in split_sentences(text))
