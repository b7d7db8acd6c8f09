import json
from dataclasses import replace
from importlib import import_module

import pytest

from potard import Potard, PotardError, Scores, Strategy, read_exam, score
from potard.files import sole_writer
from tests.material import EXAM


class Counting:
    """Always picks option C, notes what it was asked, and raises where it is told to."""

    def __init__(self, **faults):
        self.asked, self.faults = [], faults

    def __call__(self, state, _tools):
        self.asked.append(state.question.id)
        if fault := self.faults.get(f"q{state.question.id}"):
            raise fault
        return Scores(about="chosen", values={k: float(k == "c") for k in state.question.options})

    def run(self, folder, limit=4, **settings):
        plugins = {"c": Strategy(self, uses_model=False)}
        return Potard(strategy="c", plugins=plugins, **settings).run(EXAM, folder, limit=limit)


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "run"


def test_run_killed_midway_resumes_without_repeating_a_question(folder):
    with pytest.raises(KeyboardInterrupt):
        Counting(q3=KeyboardInterrupt()).run(folder)
    for name in ("answers", "traces"):
        with (folder / f"{name}.jsonl").open("a") as file:
            file.write('{"id": "3", "sta')
    resumed, finished = Counting(), Counting()
    resumed.run(folder)
    run = finished.run(folder)
    assert (resumed.asked, finished.asked) == (["3", "4"], [])
    assert list(run.answers()) == list(run.traces()) == ["1", "2", "3", "4"]


def test_failing_question_is_counted_and_retried(folder):
    run = Counting(q1=ValueError("boom")).run(folder)
    assert run.answers()["1"].error.startswith("ValueError: boom (test_runs.py, line ")
    assert [step.node for step in run.traces()["1"].steps] == ["detect_type", "retrieve"]
    assert (score(run).emr, score(run).unanswered) == (0, {"failed": 1})
    retry = Counting()
    assert score(retry.run(folder)).emr == 25
    assert retry.asked == ["1"]
    lines = (folder / "answers.jsonl").read_text().splitlines()
    assert [json.loads(line)["id"] for line in lines] == ["1", "2", "3", "4"]


@pytest.mark.parametrize(
    ("change", "cause"), [({"limit": 5}, "other questions"), ({"int8": False}, "differs in: int8")]
)
def test_folder_of_another_exam_or_config_is_refused(folder, change, cause):
    Counting().run(folder)
    before = {path: path.read_bytes() for path in folder.glob("*.json*")}
    with pytest.raises(PotardError, match=cause):
        Counting().run(folder, **change)
    assert before == {path: path.read_bytes() for path in folder.glob("*.json*")}


def test_run_is_refused_once_its_strategy_has_been_edited(folder, tmp_path, monkeypatch):
    source = "from tests.material import fixed\ndef score(*given): return fixed([{}]).score(*given)"
    monkeypatch.syspath_prepend(tmp_path)
    (tmp_path / "own_strategy.py").write_text(source.format("1, 0, 0, 0, 0"))
    plugins = {"own": Strategy(import_module("own_strategy").score, uses_model=False)}
    potard = Potard(strategy="own", plugins=plugins)
    assert potard.run(EXAM, folder, limit=1).answers()["1"].choice == ["a"]
    (tmp_path / "own_strategy.py").write_text(source.format("0, 1, 0, 0, 0"))
    with pytest.raises(PotardError, match="differs in: the code of own"):
        potard.run(EXAM, folder, limit=1)


def test_strategy_that_returns_no_scores_is_told_so(folder):
    potard = Potard(strategy="own", plugins={"own": Strategy(lambda *_: {}, uses_model=False)})
    assert "must return a potard.Scores" in potard.run(EXAM, folder, limit=1).answers()["1"].error


def test_resuming_from_a_copy_without_keys_keeps_them(folder):
    Counting().run(folder)
    keyless = replace(read_exam(EXAM), keys={})
    potard = Potard(strategy="c", plugins={"c": Strategy(Counting(), uses_model=False)})
    assert score(potard.run(keyless, folder, limit=4)).emr == 25


def test_run_may_resume_at_another_pace(folder):
    Counting().run(folder)
    assert len(Counting().run(folder, cache=False, server={"timeout": 5}).answers()) == 4


def test_folder_of_other_files_is_left_alone(folder):
    folder.mkdir()
    (folder / "exam.jsonl").write_text("mine")
    with pytest.raises(PotardError, match="is not a run"):
        Counting().run(folder)
    assert (folder / "exam.jsonl").read_text() == "mine"


def test_second_writer_is_told_and_a_reader_goes_on(folder):
    Counting().run(folder)
    with sole_writer(folder):
        assert score(folder).questions == 4
        with pytest.raises(PotardError, match="Another Potard process"):
            Counting().run(folder)


def test_run_of_a_later_format_is_refused(folder):
    Counting().run(folder)
    (folder / "run.json").write_text('{"format": 99}')
    with pytest.raises(PotardError, match="format 99"):
        score(folder)


def test_run_from_before_a_setting_existed_resumes(tmp_path):
    run = Potard(preset="quick").run(EXAM, tmp_path / "run", limit=2)
    path = tmp_path / "run/run.json"
    manifest = json.loads(path.read_text())
    for name in ("judge", "classifier", "explain", "verifier"):
        del manifest["settings"][name]
    del manifest["code"]
    path.write_text(json.dumps(manifest))
    assert Potard(preset="quick").run(EXAM, run.folder, limit=2).answers() == run.answers()
    with pytest.raises(PotardError, match="differs in: explain"):
        Potard(preset="quick", explain=True).run(EXAM, run.folder, limit=2)
