import hashlib
import io
import json
import subprocess
import sys

import pytest

from potard.stores.datasets import DATA_SETS, DataSet
from potard.stores.wikipedia import PHARMACY
from tests.material import EXAM, NOTES, OPIOID, SMALL_MODEL, serving
from tests.wiki import Wiki


@pytest.mark.usefixtures("with_notes")
def test_ask_shows_the_choice_its_bar_and_its_evidence(cli):
    result = cli("ask", OPIOID, "--preset", "quick")
    assert result.status == 0
    for shown in (
        "answer: B",
        "✔ B █",
        "“Naloxone reverses an opioid overdose",
        "(revision.md, Reversal agents)",
    ):
        assert shown in result.out


def test_ask_reads_stdin_and_says_which_preset_answers(cli, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(OPIOID.encode())))
    result = cli("ask", "--json", "--strategy", "support")
    assert {"id", "status", "type", "strategy", "choice", "probabilities"} <= json.loads(
        result.out
    ).keys()
    assert result.err == "Using the small preset. For better answers: potard setup strong\n"


def test_empty_library_is_said_and_markup_stays_text(cli):
    result = cli("ask", "[red]Que vaut [H+] ?\x1b[2J\nA. [/b] :smile:\nB. 3", "--preset", "quick")
    assert "No evidence found" in result.out
    assert "[red]Que vaut [H+] ?" in result.out
    assert "[/b] :smile:" in result.out
    assert "\x1b" not in result.out


def test_run_score_and_convert(cli, tmp_path):
    folder = tmp_path / "run"
    routes = ["--strategy", "support", "--strategy", "single=verdict"]
    assert (
        cli("run", EXAM, "--out", folder, "--limit", 2, "--model", SMALL_MODEL, *routes).status == 0
    )
    answers = [json.loads(line) for line in (folder / "answers.jsonl").read_text().splitlines()]
    assert [answer["strategy"] for answer in answers] == ["verdict", "support"]
    assert SMALL_MODEL in json.loads((folder / "run.json").read_text())["revisions"]["model"]
    assert cli("convert", folder, "--to", "deft").out == "".join(
        f"{answer['id']};{'|'.join(answer['choice'])}\n" for answer in answers
    )
    assert json.loads(cli("score", folder, "--json").out)["questions"] == 2
    assert "2 right" in cli("score", folder).out


def test_failed_questions_give_status_1(cli, tmp_path):
    (tmp_path / "tight.toml").write_text(f'context_tokens = 20\nmodel = "{SMALL_MODEL}"')
    result = cli(
        "run", EXAM, "--out", tmp_path / "run", "--config", tmp_path / "tight.toml", "--json"
    )
    assert (result.status, json.loads(result.out)["failed"]) == (1, 10)
    assert "Question 1 failed: The question is too long" in result.err


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["convert", "absent.json", "--to", "jsonl"], "absent.json: No such file"),
        (["score", EXAM], "name its exam with --key"),
        (["score", NOTES], "is not a run"),
        (["index", "absent"], "No such file or folder"),
        (["index", "--remove", NOTES], "Not in the library"),
        (["ask", OPIOID, "--preset", "quick", "--strategy", "direct"], "needs a language model"),
        (["fetch", "other"], "Choose from: frenchmedmcqa"),
    ],
)
def test_bad_usage_gives_status_2_and_its_cause(cli, arguments, cause):
    result = cli(*arguments)
    assert (result.status, result.out) == (2, "")
    assert cause in result.err


def test_index_lists_and_removes(cli):
    assert "2 indexed" in cli("index", NOTES).out
    assert "1 removed" in cli("index", "--remove", NOTES / "cours.md").out
    assert [file["path"] for file in json.loads(cli("index", "--list", "--json").out)] == [
        str(NOTES / "revision.md")
    ]


def test_json_names_a_skipped_file_whose_name_is_not_utf_8(cli, tmp_path):
    (tmp_path / "cours").mkdir()
    (name := tmp_path / "cours/sch\udce9ma.png").touch()
    assert json.loads(cli("index", tmp_path / "cours", "--json").out)["skipped"] == [str(name)]


def test_demo_answers_the_sample_and_leaves_the_users_library_alone(cli, home):
    result = cli("demo", "--preset", "quick")
    assert (result.status, result.out.count("Official key: ")) == (0, 10)
    assert "(cours.md, " in result.out
    assert not (home / "library").exists()


def test_setup_sets_the_preset_and_keeps_the_rest_of_the_config(cli, home):
    home.mkdir()
    (home / "config.toml").write_text("# Mine\nthreads = 1\n")
    assert cli("setup", "quick").status == 0
    assert (home / "config.toml").read_text() == '# Mine\nthreads = 1\npreset = "quick"\n'
    assert cli("ask", OPIOID).err == ""


def test_fetch_checks_what_it_downloads_and_downloads_it_once(cli, home, monkeypatch):
    replies = [b"cut sh", b"[]"]
    with serving(lambda *_: (200, {}, replies.pop(0))) as url:
        data_set = DataSet("credit", url, {"dev.json": hashlib.sha256(b"[]").hexdigest()})
        monkeypatch.setitem(DATA_SETS, "frenchmedmcqa", data_set)
        assert "is not the published file" in cli("fetch", "frenchmedmcqa").err
        path = home / "data/frenchmedmcqa/dev.json"
        assert not path.exists()
        assert [cli("fetch", "frenchmedmcqa").out for _ in "12"] == [f"{path}\n"] * 2
    assert path.read_bytes() == b"[]"


def test_setup_pharmacy_indexes_the_wiki_and_learns_the_public_exam(cli, monkeypatch):
    wiki = Wiki({PHARMACY[0]: range(3), PHARMACY[1]: range(2, 5)})
    with serving(lambda *_: (200, {}, EXAM.read_bytes())) as exams, serving(wiki) as api:
        hashes = {"train.json": hashlib.sha256(EXAM.read_bytes()).hexdigest(), "dev.json": "unused"}
        monkeypatch.setitem(DATA_SETS, "frenchmedmcqa", DataSet("credit", exams, hashes))
        first, again = (cli("setup", "quick", "--pharmacy", "--wiki", api) for _ in "12")
    assert (first.status, again.status) == (0, 0)
    assert "CC BY-SA" in first.err
    assert "Precedents: 10, of which 10 new" in first.out
    assert "Precedents: 10, of which 0 new" in again.out
    assert "5 passages" in cli("index", "--list").out
    answer = cli("ask", "Quelle molécule soigne ?\nA. La molécule 4\nB. Aucune").out
    assert "(wikipedia.jsonl, Molécule" in " ".join(answer.split())


def test_convert_names_what_it_leaves_out_and_check_gives_status_1(cli, tmp_path):
    (tmp_path / "bank.csv").write_text("question;a;b;c;key\nOù ?;x;x;z;1\nParlez du fer.")
    assert "--count-from" in cli("convert", tmp_path / "bank.csv", "--to", "deft").err
    converted = cli("convert", tmp_path / "bank.csv", "--to", "deft", "--count-from", 0)
    assert (converted.status, converted.out) == (0, "1;b\n")
    assert "left out: 1." in converted.err
    assert "row 3 (no options): Parlez du fer." in converted.err
    checked = cli("check", tmp_path / "bank.csv", "--count-from", 0)
    assert (checked.status, cli("check", EXAM).status) == (1, 0)
    assert "Question 1: options A, B are the same." in checked.out


@pytest.mark.usefixtures("with_notes")
def test_teacher_is_shown_the_wrong_key_by_name_and_the_missing_one(cli, tmp_path):
    (tmp_path / "bank.gift").write_text(
        "::AVK::Quel est l'antidote de la warfarine ? {=La vitamine K ~Le glucagon}\n\n"
        "::TOX-2::Which drug reverses an opioid overdose? {=Flumazenil ~Naloxone}\n\n"
        "::TOX-3::Which is a metal? {~Iron ~Air}",
        "utf-8",
    )
    arguments = ["check", tmp_path / "bank.gift", "--doubts", 5, "--preset", "quick"]
    shown = cli(*arguments)
    assert shown.status == 1
    assert "Defect: Question TOX-3: no option is right" in shown.out
    assert "Question TOX-2: the key is A, and Potard chose B." in shown.out
    assert "“Naloxone reverses an opioid overdose" in shown.out
    doubts = json.loads(cli(*arguments, "--json").out)["doubts"]
    assert [own["question"]["id"] for own in doubts["most_doubtful"]] == ["TOX-2"]
    assert (doubts["answered"], doubts["disputed"]) == (2, 1)


@pytest.mark.usefixtures("with_notes")
def test_anki_cards_quote_the_library(cli, tmp_path):
    (tmp_path / "exam.txt").write_text(OPIOID)
    cards = cli("convert", tmp_path / "exam.txt", "--to", "anki").out
    assert "<blockquote>“Naloxone reverses an opioid overdose" in cards


@pytest.mark.usefixtures("with_notes")
def test_answer_to_a_question_with_a_picture_is_a_guess(cli):
    shown = cli("ask", OPIOID.replace("?", "? [image]"), "--preset", "quick").out
    assert "needs a picture" in shown
    assert "A guess" in shown


def test_help_loads_no_heavy_library():
    code = "import sys, potard.cli; print(*{'numpy', 'pydantic', 'langgraph'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "\n"


@pytest.mark.parametrize(
    ("library", "extra", "command"),
    [
        ("ray", "ray", ["run", EXAM, "--out", "run", "--ray", "auto"]),
        ("pyoxigraph", "kg", ["kg", "ask", "What treats gout?"]),
        ("accelerate", "train", ["train", "nli", EXAM]),
    ],
)
def test_command_without_its_extra_names_it(tmp_path, library, extra, command):
    code = f"import sys; sys.modules[{library!r}] = None; from potard.cli import main; main()"
    arguments = [sys.executable, "-c", code, *command, "--preset", "quick"]
    done = subprocess.run(arguments, capture_output=True, text=True, cwd=tmp_path)
    assert done.returncode == 2
    assert f"pip install 'potard[{extra}]'" in done.stderr
