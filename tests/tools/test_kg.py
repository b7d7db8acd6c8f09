import json
from urllib.parse import parse_qs, urlsplit

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pyoxigraph import QueryResultsFormat, RdfFormat, Store

from potard import Potard, PotardError
from potard.batch.kg_scoring import rates, substring_distance
from potard.exams.open_questions import read_open_questions
from potard.records import Value
from potard.tui.screens.trace import TraceApp
from tests.material import ScriptedChat, serving
from tests.teaching import write_lines

EX = "http://example.org/"
GRAPH = """
@prefix : <http://example.org/> . @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
:curie rdfs:label "Marie Curie"@en ; a :Human ; :placeOfBirth :warsaw ; :spouse :pierre ;
    :discovered :radium, :polonium .
:pierre rdfs:label "Pierre Curie"@en ; a :Human ; :placeOfBirth :paris .
:warsaw rdfs:label "Warsaw"@en ; a :City ; :population 1800000 .
:paris rdfs:label "Paris"@en ; a :City .
:radium rdfs:label "radium"@en . :polonium rdfs:label "polonium"@en .
"""
EDGES = "source,relation,target\nallopurinol,treats,gout\nlevodopa,treats,Parkinson's disease\n"


@pytest.fixture
def kg(tmp_path):
    (tmp_path / "curie.ttl").write_text(GRAPH)
    kg = Potard(preset="quick").kg
    kg.load(tmp_path / "curie.ttl")
    return kg


def scripted(reply, **settings):
    return Potard(preset="quick", chat_model=ScriptedChat(script=lambda _: reply), **settings).kg


def texts(answer):
    return sorted(value.text for value in answer.values)


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("Where was Marie Curie born?", ["Warsaw"]),
        ("who was born in paris", ["Pierre Curie"]),
        ("How many things has Marie Curie discovered?", ["2"]),
        ("How many people live in Warsaw?", ["1800000"]),
        ("Was Marie Curie born in Warsaw?", ["true"]),
        ("Was Marie Curie born in Paris?", ["false"]),
        ("Has Pierre Curie a place of birth?", ["true"]),
        ("Can you tell where Pierre Curie was born?", ["Paris"]),
        ('Where was Marie Curie born? " } DROP ALL #', ["Warsaw"]),
    ],
)
def test_grounded_answers_from_the_graph(kg, question, expected):
    assert texts(kg.ask(question)) == expected


def test_answer_shows_its_query_and_triples_and_an_unknown_name_is_said(kg, cli):
    shown = cli("kg", "ask", "Where was Marie Curie born?").out.replace("\n", "")
    assert f"<{EX}curie> <{EX}placeOfBirth> ?x" in shown
    assert "Marie Curie ─ place Of Birth → Warsaw" in shown
    unknown = cli("kg", "ask", "Who wrote Hamlet?")
    assert (unknown.status, "does not know" in unknown.out) == (1, True)
    assert "no relation" in kg.ask("What is the shoe size of Pierre Curie?").error
    assert "does not know" in kg.ask("Was Marie Curie born in Oslo?").error


async def test_trace_opens_in_the_terminal_ui(kg):
    app = TraceApp("Where?", kg.trace("Where was Marie Curie born?").steps)
    async with app.run_test() as pilot:
        await pilot.pause()
        assert "marie&#160;curie" in app.export_screenshot()
        await pilot.press("right", "right")
        assert "Warsaw" in app.export_screenshot()


@pytest.mark.parametrize(
    "content",
    [
        EDGES.encode(),
        f"```\n{EDGES}Allopurinol,TREATS,Gout\n```".encode(),
        ("My graph\n\n" + EDGES.replace(",", ";").replace("source", "SOURCE")).encode("utf-16"),
        EDGES.partition("\n")[2].replace(",", "\t").encode(),
    ],
)
def test_edge_table_gives_the_same_graph_however_it_is_saved(tmp_path, content):
    (tmp_path / "edges.csv").write_bytes(content)
    kg = Potard(preset="quick").kg
    assert list(kg.load(tmp_path / "edges.csv").values()) == [2]
    assert texts(kg.ask("What treats gout?")) == ["allopurinol"]


def test_node_table_names_the_ids_of_an_edge_table(tmp_path):
    (tmp_path / "edges.tsv").write_text("source\tmetaedge\ttarget\nC::1\tCtD\tD::7\n")
    (tmp_path / "nodes.tsv").write_text("id\tname\nC::1\tColchicine\nD::7\tgout\nCtD\ttreats\n")
    potard = Potard(preset="quick")
    potard.kg.load(tmp_path / "edges.tsv", tmp_path / "nodes.tsv")
    answer = potard.ask("Which drug is given in gout? (a) Insulin (b) Colchicine")
    assert {k: found.text for k, found in answer.evidence.items()} == {
        "b": "Colchicine treats gout."
    }


def test_relation_that_is_a_code_is_told_by_the_kind_of_its_answers(tmp_path):
    (tmp_path / "edges.csv").write_text("gout,DpS,pain\ngout,DlA,toe\nflu,DpS,fever\n")
    kinds = {"gout": "Disease", "pain": "Symptom", "fever": "Symptom", "toe": "Anatomy"}
    rows = "".join(f"{name},{name},{kind}\n" for name, kind in kinds.items())
    (tmp_path / "nodes.csv").write_text(f"id,name,kind\n{rows}")
    kg = Potard(preset="quick").kg
    kg.load(tmp_path / "edges.csv", tmp_path / "nodes.csv")
    assert texts(kg.ask("What are the symptoms of gout?")) == ["pain"]


def test_failed_load_changes_nothing_and_a_reload_replaces(kg, tmp_path):
    before, path = kg.sources(), tmp_path / "curie.ttl"
    path.write_text(GRAPH.replace(":warsaw ;", ":paris ;") + ":a :b")
    with pytest.raises(PotardError, match=r"curie.ttl: bad Turtle.*line"):
        kg.load(path)
    assert (kg.sources(), texts(kg.ask("Where was Marie Curie born?"))) == (before, ["Warsaw"])
    path.write_text(GRAPH.replace(":warsaw ;", ":paris ;"))
    kg.load(path)
    assert texts(kg.ask("Where was Marie Curie born?")) == ["Paris"]
    kg.remove(path)
    with pytest.raises(PotardError, match="potard kg load"):
        kg.ask("Where was Marie Curie born?")


@pytest.mark.usefixtures("kg")
def test_written_query_runs_without_wikidatas_label_service():
    service = 'SERVICE wikibase:label { bd:serviceParam wikibase:language "en". }'
    reply = f"Here:\n```sparql\nSELECT ?x {{ <{EX}curie> <{EX}spouse> ?x . {service} }}\n```"
    assert texts(scripted(reply).ask("Whom did she marry?", "sparql")) == ["Pierre Curie"]


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ("SELECT * { SERVICE <URL> { ?s ?p ?o } }", "SERVICE"),
        ("SELECT * { ?s ?p ?o.sErViCe#\n<URL>{ ?s ?p ?o } }", "SERVICE"),
        (r"SELECT * { \u0053ERVICE <URL> { ?s ?p ?o } }", "SERVICE"),
        ("SELECT * FROM <URL> { ?s ?p ?o }", "FROM"),
        ("LOAD <URL>", "not a valid"),
        ("DELETE WHERE { ?s ?p ?o }", "not a valid"),
        ("CONSTRUCT WHERE { ?s ?p ?o }", "not a valid"),
        ("SELECT * { " + " ".join(f"?s{n} ?p{n} ?o{n} ." for n in range(4)) + " }", "over 10 MB"),
    ],
)
def test_written_query_only_reads_this_graph_within_bounds(kg, query, cause):
    calls = []
    with serving(lambda *request: calls.append(request) or (200, {}, {})) as url:
        answer = scripted(query.replace("URL", url)).ask("Anything?", "sparql")
    assert cause in answer.error
    assert not calls
    assert texts(kg.ask("Where was Marie Curie born?")) == ["Warsaw"]


@pytest.mark.usefixtures("kg")
def test_endless_query_is_stopped():
    endless = (
        "SELECT (COUNT(*) AS ?n) { " + " ".join(f"?s{n} ?p{n} ?o{n} ." for n in range(9)) + " }"
    )
    assert "took over 1 s" in scripted(endless, kg={"timeout": 1}).ask("All?", "sparql").error


@pytest.mark.usefixtures("kg")
@pytest.mark.parametrize(
    ("question", "reply", "expected"),
    [
        ("Is radium a metal?", "Yes, it is.", [Value(text="true")]),
        ("How many live there?", "About 1,800,000 people.", [Value(text="1800000")]),
        ("When was she born?", "1867-11-07", [Value(text="1867-11-07")]),
        (
            "What did she find?",
            "Radium; Gold",
            [Value(text="Radium", iris=[f"{EX}radium"]), Value(text="Gold")],
        ),
    ],
)
def test_recall_reads_the_reply_by_type_and_links_entities(question, reply, expected):
    assert scripted(reply).ask(question, "recall").values == expected


def test_endpoint_is_asked_through_its_search_api(cli, tmp_path):
    store, queries = Store(), []
    store.load(GRAPH, RdfFormat.TURTLE)

    def respond(path, _headers, body):
        if path == "/sparql":
            queries.extend(parse_qs(body.decode())["query"])
            return 200, {}, store.query(queries[-1]).serialize(format=QueryResultsFormat.JSON)
        is_known = parse_qs(urlsplit(path).query)["search"] == ["marie curie"]
        hit = {"concepturi": f"{EX}curie", "match": {"type": "label", "text": "Marie Curie"}}
        return 200, {}, {"search": [hit] * is_known}

    with serving(respond) as url:
        assert "--search" in cli("kg", "load", "--endpoint", f"{url}/sparql").err
        assert (
            cli("kg", "load", "--endpoint", f"{url}/sparql", "--search", f"{url}/api.php").status
            == 0
        )
        answer = json.loads(cli("kg", "ask", "Where was Marie Curie born?", "--json").out)
        assert answer["values"] == [{"text": "Warsaw", "iris": [f"{EX}warsaw"]}]
        assert scripted("DROP ALL").ask("Anything?", "sparql").error
        assert not any("DROP" in query or "born" in query for query in queries)
    (tmp_path / "edges.csv").write_text(EDGES)
    cli("kg", "load", tmp_path / "edges.csv")
    assert "allopurinol" in cli("kg", "ask", "What treats gout?").out


@pytest.mark.usefixtures("kg")
def test_eval_reports_by_type_from_qald_and_json_lines(cli, tmp_path):
    bindings = [{"x": {"value": EX + name}} for name in ("warsaw", "paris")]
    qald = [
        {
            "question": [{"language": "en", "string": "Where was Marie Curie born?"}],
            "answers": [{"results": {"bindings": bindings}}],
        },
        {"question": "How many people live in Warsaw?", "answers": ["1400000"]},
    ]
    (tmp_path / "qald.json").write_text(json.dumps({"questions": qald}))
    for path in (tmp_path / "qald.json", write_lines(tmp_path / "lines.jsonl", qald)):
        report = json.loads(cli("kg", "eval", path, "--json").out)
        assert report["f1"] == 33.33
        assert [own["f1"][0] for own in report["by_type"]["number"].values()] == [0, 100]
    assert "entity hit@10" in cli("kg", "eval", path).out


def test_public_question_files_are_read_whole(shared):
    assert len(read_open_questions(shared / "graphs/qald10/qald_10.json")) == 394
    assert read_open_questions(shared / "graphs/ck25/questions.yml")[1].key == (
        "+49-6200-33069465",
    )


def test_second_ranked_entity_is_no_hit_at_one_and_a_date_is_found_in_a_sentence():
    assert rates([f"{EX}b"], [Value(text="b", iris=[f"{EX}a", f"{EX}b"])]) == (0, 0, 0)
    assert rates(["1867-11-07T00:00:00Z"], [Value(text="on 1867-11-08"), Value(text="x")]) == (
        0.5,
        1,
        2 / 3,
    )


@given(st.text("abc", max_size=8), st.text("abc", max_size=8), st.text("abc", max_size=8))
def test_substring_distance_is_zero_within_a_text_and_one_after_an_edit(before, wanted, after):
    assert substring_distance(wanted, before + wanted + after) == 0
    assert substring_distance(wanted + "z", before + wanted + after) == 1
