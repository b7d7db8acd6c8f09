import json
import time
from urllib.parse import parse_qsl, urlsplit

import pytest
from langchain_core.document_loaders import BaseLoader
from langchain_core.documents import Document

from potard import Potard, PotardError
from potard.stores import wikipedia
from tests.material import serving
from tests.wiki import Wiki

CATEGORIES = {"Pharmacie": range(120), "Médecine": range(100, 130)}


def numbers(path):
    return [json.loads(line)["id"] for line in path.read_text("utf-8").splitlines()]


def test_download_follows_the_paging_and_takes_each_article_once(tmp_path):
    wiki = Wiki(CATEGORIES)
    with serving(wiki) as url:
        path = wikipedia.download(url, list(CATEGORIES), tmp_path)
        asked = len(wiki.requests)
        wikipedia.download(url, list(CATEGORIES), tmp_path)
    assert numbers(path) == list(range(130))
    assert json.loads(path.read_text("utf-8").splitlines()[7])["text"] == "La molécule 7 soigne."
    assert len(wiki.requests) == asked, "a finished download asks for nothing"


def test_download_goes_on_to_a_higher_limit(tmp_path):
    with serving(Wiki(CATEGORIES)) as url:
        for limit in (10, 70):
            path = wikipedia.download(url, list(CATEGORIES), tmp_path, limit=limit)
            assert numbers(path) == list(range(limit))


@pytest.mark.parametrize("status", [200, 429], ids=["maxlag", "rate limit"])
def test_download_waits_as_long_as_it_is_told(tmp_path, monkeypatch, status):
    waits, wiki = [], Wiki(CATEGORIES)
    monkeypatch.setattr(time, "sleep", waits.append)
    wiki.faults[3] = (status, {"Retry-After": "7"}, {"error": {"code": "maxlag"}})
    with serving(wiki) as url:
        assert numbers(wikipedia.download(url, list(CATEGORIES), tmp_path)) == list(range(130))
    assert [wait for wait in waits if wait] == [7]


def test_download_names_its_user_only_if_asked_to(tmp_path, monkeypatch):
    seen = []

    def respond(path, headers, body):
        seen.append((headers["User-Agent"], dict(parse_qsl(urlsplit(path).query))["maxlag"]))
        return Wiki(CATEGORIES)(path, headers, body)

    with serving(respond) as url:
        wikipedia.download(url, ["Médecine"], tmp_path / "a", limit=1)
        monkeypatch.setenv("POTARD_CONTACT", "me@example.org")
        wikipedia.download(url, ["Médecine"], tmp_path / "b", limit=1)
    assert [("@" in agent, agent[:7], lag) for agent, lag in dict.fromkeys(seen)] == [
        (False, "Potard/", "5"),
        (True, "Potard/", "5"),
    ]


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ((200, {}, b"<html>"), "does not answer as a MediaWiki API"),
        ((200, {}, {"error": {"code": "badcontinue"}}), "badcontinue"),
        ((200, {}, {}), "does not answer as a MediaWiki API"),
        ((403, {}, b""), "403"),
    ],
    ids=range(4),
)
def test_failed_download_keeps_what_it_had_and_resumes(tmp_path, fault, cause):
    wiki = Wiki(CATEGORIES)
    wiki.faults[4] = fault
    with serving(wiki) as url:
        with pytest.raises(PotardError, match=cause):
            wikipedia.download(url, list(CATEGORIES), tmp_path)
        assert numbers(tmp_path / "wikipedia.jsonl") == list(range(50))
        assert numbers(wikipedia.download(url, list(CATEGORIES), tmp_path)) == list(range(130))


class Pages(BaseLoader):
    def __init__(self, *texts):
        self.texts = texts

    def lazy_load(self):
        for page, text in enumerate(self.texts):
            yield Document(text, metadata={"source": "notes://tox", "page": page})


def test_any_langchain_loader_is_a_source_that_can_change_and_be_removed(cli):
    potard = Potard(preset="quick")
    potard.index(Pages("Iron is a metal."))
    assert potard.index(Pages("Iron is a metal.")).unchanged == ["notes://tox"]
    potard.index(Pages("Zinc is grey.", "Tin melts."))
    passages = potard.tools.library.after(0, 9).values()
    assert [(p.page, p.text) for p in passages] == [(1, "Zinc is grey."), (2, "Tin melts.")]
    assert "1 removed" in cli("index", "--remove", "notes://tox").out


def test_community_loader_is_found_by_name(cli, tmp_path):
    (tmp_path / "drugs.csv").write_text("poison,antidote\nmorphine,naloxone\n")
    assert cli("index", "--loader", "CSVLoader", tmp_path / "drugs.csv").status == 0
    (passage,) = Potard(preset="quick").tools.library.after(0, 9).values()
    assert (passage.file, passage.text) == (
        str(tmp_path / "drugs.csv"),
        "poison: morphine\nantidote: naloxone",
    )
    assert "Try: CSVLoader" in cli("index", "--loader", "CsvLoader", "x").err
    assert "CSVLoader failed" in cli("index", "--loader", "CSVLoader", tmp_path / "none.csv").err
