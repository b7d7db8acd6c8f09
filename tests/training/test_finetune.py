import json
import shutil
import subprocess
import sys

import pytest

from potard import Potard, PotardError, Question, read_exam
from potard.exams.identity import identity
from potard.home import Home
from potard.progress import silent
from potard.tools.language.chat_format import ChatFormat
from potard.training.finetune import adapters, writers
from potard.training.finetune.job import Job
from potard.training.finetune.questions import read_keyed
from potard.training.learn import Learner
from tests.material import ScriptedChat
from tests.teaching import FRUITS, METALS, QUICKLY, metal_exam, write_lines

SIX = ["multilabel", "nli", "seq2seq", "lora", "types", "embedder"]
NEW = "Which is a metal? (a) peach (b) bread (c) nickel"
PROBE = f"""
import json, sys
from potard import Potard

def probe(home):
    trained = {{"classifier": "types", "embedder": "embedder"}}
    potard = Potard(home=home, preset="quick", int8=False, cache=False, **trained)
    found = {{"embedder": potard.tools.embedder.embed(["nickel"])[0, :8].tolist()}}
    for name in {SIX[:4]}:
        trace = potard.answerer.variant(strategy=name).trace(potard.trace({NEW!r}).question)
        replies = [[call.reply, call.labels] for call in trace.steps[2].calls]
        found[name] = replies, trace.answer.probabilities
    found["types"] = trace.steps[0].calls[0].labels
    return json.dumps(found)

if __name__ == "__main__":
    print(probe(sys.argv[1]))
"""


def plain(home, **settings):
    return Potard(home=home, preset="quick", int8=False, **settings)


@pytest.fixture(scope="module")
def exam(tmp_path_factory):
    return metal_exam(tmp_path_factory.mktemp("exam") / "metals.jsonl")


@pytest.fixture(scope="module")
def taught(tmp_path_factory, exam, shallow_model):
    """A home in which all six are trained."""
    home = tmp_path_factory.mktemp("taught")
    potard = plain(home)
    for what in ("multilabel", "nli", "types"):
        potard.train(what, exam, **QUICKLY)
    potard.train("seq2seq", exam, limit=16, batch=4, validation=0.25, freeze=7)
    potard.train(
        "lora", exam, base=shallow_model, limit=12, batch=2, validation=0.25, learning_rate=3e-3
    )
    pairs = [
        {"sentence1": a, "sentence2": b, "score": 5 * ((a in METALS) == (b in METALS))}
        for a in METALS + FRUITS[:3]
        for b in METALS[:3] + FRUITS
    ]
    rates = {"learning_rate": 1e-4, "samples": 10, "epochs": 2}
    potard.train("embedder", write_lines(home / "pairs.jsonl", pairs), **QUICKLY | rates)
    return home


@pytest.mark.parametrize("what", SIX)
def test_validation_loss_falls_and_only_safetensors_are_saved(taught, what):
    store = plain(taught).tools.trained
    record = store[what]
    first, *later = (loss for _, loss in record.stages[what].losses)
    assert min(later) < first
    assert record.scores["validation"]
    saved = {path.suffix for path in store.files(record).rglob("*.*")}
    assert ".safetensors" in saved
    assert not saved & {".bin", ".pt", ".pth"}


def test_all_six_give_the_same_scores_in_a_new_process(taught):
    namespace = {"__name__": "probe"}
    exec(PROBE, namespace)
    elsewhere = subprocess.check_output([sys.executable, "-c", PROBE, taught], text=True)
    assert json.loads(elsewhere) == json.loads(namespace["probe"](taught))


@pytest.mark.parametrize("strategy", ["multilabel", "nli"])
def test_encoder_answers_a_new_question_by_the_rule(taught, strategy):
    assert plain(taught, strategy=strategy).ask(NEW).choice == ["c"]


def test_nli_scores_truth_so_a_negative_question_is_reversed(taught):
    negative = "Which is not a metal? (a) zinc (b) peach (c) iron"
    assert plain(taught, strategy="nli").ask(negative).choice == ["b"]


def test_binary_can_have_nli_as_its_judge(taught):
    chat = ScriptedChat(script=lambda turn: f"Is {turn.split()[-1]} a metal?")
    trace = plain(taught, strategy="binary", judge="nli", chat_model=chat).trace(NEW)
    judged = trace.steps[3].calls
    assert [call.prompt for call in judged] == [
        f"Is {o} a metal?" for o in ("peach", "bread", "nickel")
    ]
    assert set(judged[0].labels) == {"true", "false"}


def test_adapter_runs_on_the_fast_path_and_differs_from_its_base(taught, shallow_model, tmp_path):
    def chance(**settings):
        model = Potard(home=Home(taught, tmp_path), preset="quick", **settings).tools.model.model
        return model, model.score([("Which is a metal?\nA. iron\nB. pear",)], ["A"])[0].labels["A"]

    fast, adapted = chance(model="lora")
    assert fast.placement.int8
    assert adapted == pytest.approx(chance(model="lora", int8=False)[1], rel=0.5)
    assert adapted > 10 * chance(model=shallow_model, int8=False)[1]


def test_int8_classifier_agrees_with_float32(taught, tmp_path):
    fast = Potard(home=Home(taught, tmp_path), preset="quick", strategy="multilabel")
    expected = plain(taught, strategy="multilabel").ask(NEW).probabilities
    assert fast.ask(NEW).probabilities == pytest.approx(expected, abs=0.03)
    assert fast.tools.classifier("multilabel").placement.int8


@pytest.mark.usefixtures("with_notes")
@pytest.mark.parametrize("variant", ["direct", "verdict", "binary"])
def test_adapter_is_trained_on_the_graphs_prompts_with_the_loss_on_the_answer(
    home, tmp_path, shallow_model, variant
):
    question = {
        "stem": "Which does not reverse an opioid overdose?",
        "options": {"a": "Naloxone", "b": "Flumazenil"},
    }
    exam = write_lines(tmp_path / "exam.jsonl", [question | {"key": "b"}])
    potard = plain(home, model=shallow_model, strategy=variant)
    recipe = potard.settings.training["lora"].model_copy(update={"base": shallow_model})
    job = Job("lora", potard.answerer, recipe, variant, silent)
    chat = ChatFormat(job.base.folder)
    rows = adapters.reply_rows(chat, writers.exchanges(job, read_keyed(job, exam)))
    sent = [call.prompt for call in potard.trace(Question(**question)).steps[-2].calls]
    assert "Notes:" in sent[0].rpartition("user")[2]
    for row, prompt, reply in zip(
        rows, sent, ["B"] if variant == "direct" else ["Yes", "No"], strict=True
    ):
        assert chat.decode([token for token in row["labels"] if token >= 0]) == reply
        assert tuple(row["input_ids"][: row["labels"].count(-100)]) == chat.encode(prompt)


def test_ensemble_is_fitted_only_on_questions_that_its_members_were_not_trained_on(
    taught, exam, home
):
    shutil.copytree(taught / "trained/nli", home / "trained/nli")
    potard = plain(home, ensemble={"members": ["support", "nli"]})
    (report,) = (r for name, r in potard.learn(exam).cross_validated.items() if "nli" in name)
    record = potard.tools.trained["nli"]
    assert report.questions == record.counts["validation"] < len(read_exam(exam).questions)
    cases = Learner(potard.answerer, silent).cases(["support", "nli"])
    assert not {identity(ballot.question) for _, (ballot, _) in cases} & record.seen
    assert potard.tune(exam, ["nli", "support"]).reports["nli"].questions == report.questions


def test_interrupted_training_resumes_from_its_checkpoint_to_the_same_model(home, tmp_path, exam):
    steps, recipe = [], QUICKLY | {"batch": 4}

    def interrupt(task, done, _total):
        if task.startswith("Training") and done == 15:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        plain(home).train("types", exam, progress=interrupt, **recipe)
    assert plain(home).tools.trained.find("types") is None
    resumed = plain(home).train("types", exam, progress=lambda *step: steps.append(step), **recipe)
    assert next(done for task, done, _ in steps if task.startswith("Training")) > 10
    # A trial replaces the model, and the first command brings it back without training.
    assert plain(home).train("types", exam, limit=8, **recipe).revision != resumed.revision
    assert plain(home).train("types", exam, **recipe) == resumed
    whole = plain(tmp_path / "other").train("types", exam, **recipe)
    assert resumed.stages["types"].losses[-1] == pytest.approx(
        whole.stages["types"].losses[-1], abs=0.01
    )


def test_same_command_again_trains_nothing_and_scores_a_test_file(
    taught, exam, cli, monkeypatch, tmp_path
):
    monkeypatch.setenv("POTARD_HOME", str(taught))
    recipe = "\n".join(f"{name} = {json.dumps(value)}" for name, value in QUICKLY.items())
    (tmp_path / "quick.toml").write_text(f"int8 = false\n[training.nli]\n{recipe}")
    (tmp_path / "new.txt").write_text(f"{NEW}\nAnswer: C")
    before = plain(taught).tools.trained["nli"]
    done = cli(
        "train",
        "nli",
        exam,
        "--config",
        tmp_path / "quick.toml",
        "--test",
        tmp_path / "new.txt",
        "--json",
    )
    record = json.loads(done.out)
    assert (record["seconds"], record["scores"][str(tmp_path / "new.txt")]["emr"][0]) == (
        before.seconds,
        100,
    )


@pytest.mark.parametrize("name", SIX[:4])
def test_untrained_strategy_names_its_command(cli, name):
    done = cli("ask", NEW, "--preset", "quick", "--strategy", name)
    assert done.status == 2
    assert f"potard train {name}" in done.err


@pytest.mark.parametrize(
    ("what", "options", "cause"),
    [
        ("bert", {}, "Choose from: multilabel"),
        ("nli", {"epochs": 0}, "training.nli.epochs"),
        ("nli", {"limit": 1}, "too few"),
        ("lora", {"variant": "support"}, "direct, binary, verdict"),
        ("seq2seq", {"base": QUICKLY["base"]}, "no encoder-decoder"),
        ("ddi", {}, "bad XML"),
        ("verifier", {}, 'no "claim"'),
    ],
)
def test_bad_training_is_refused_with_its_cause(home, exam, what, options, cause):
    with pytest.raises(PotardError, match=cause):
        plain(home).train(what, exam, **options)


def test_encoder_decoder_serves_as_any_language_model(home):
    model = plain(home, model="google/flan-t5-small").tools.model.model
    prompt = ("Translate to German: Thank you",)
    (written,), (scored,) = model.generate([prompt], 8), model.score([prompt], ["Danke", "Hund"])
    assert "dank" in written.reply.lower()
    assert scored.labels["Danke"] > 100 * scored.labels["Hund"]
