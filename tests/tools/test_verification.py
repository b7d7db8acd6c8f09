import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from potard import Potard, PotardError
from potard.records import Claim, Ruling
from potard.tools.verification.claims import atomic_claims, clauses
from potard.tools.verification.factscore import Factuality, Verified
from potard.training.finetune.dpo import preference_pairs
from potard.training.finetune.estimators import (
    ESTIMATORS,
    Bench,
    Scored,
    Topic,
    largest_agreeing_share,
)
from tests.material import NOTES, OPIOID, SMALL_MODEL, ScriptedChat
from tests.teaching import FRUITS, METALS, QUICKLY, write_lines

S, R, U = Ruling
REASONS = {
    "Flumazenil": "Flumazenil reverses an opioid overdose.",
    "Naloxone": "Naloxone reverses opioids. Naloxone is blue.",
    "Glucagon": "Glucagon tastes sweet.",
}


def script(turn):
    """Gives the reasons above, and as a verifier holds that only naloxone reverses opioids."""
    if "Option: " in turn:
        return REASONS[turn.rpartition("Option: ")[2]]
    claim = turn.partition("Claim: ")[2]
    stated = claim.startswith("Naloxone reverses") and "state" in claim
    denied = claim.startswith("Flumazenil reverses") and "contradict" in claim
    return 0.9 if stated or denied else 0.1


def scripted(script=script, **settings):
    return Potard(
        preset="quick", chat_model=ScriptedChat(script=script), verifier="model", **settings
    )


def verified(*rulings):
    return Verified(claims=[Claim(text="x", ruling=ruling) for ruling in rulings])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "Gout is painful, but it can be treated. Why?",
            ["Gout is painful", "Gout can be treated."],
        ),
        (
            "Le foie est un organe ; il stocke le glycogène.",
            ["Le foie est un organe", "Le foie stocke le glycogène."],
        ),
        (
            "Le foie est fragile. Il faut le ménager.",
            ["Le foie est fragile.", "Il faut le ménager."],
        ),
        ("Gout is painful. It is wise to drink.", ["Gout is painful.", "It is wise to drink."]),
        ("Salt and pepper are cheap.", ["Salt and pepper are cheap."]),
    ],
)
def test_text_is_cut_into_claims_that_stand_alone(text, expected):
    assert clauses(text) == expected


@pytest.mark.parametrize(
    ("reply", "count"),
    [
        ("Iron is hard.\nIron is grey.", 2),
        ("Iron is hard.", 1),
        ("Iron is hard.\nIron is not grey.", 1),
        ("Iron is hard.\nIron is grey metal.", 1),
    ],
)
def test_models_split_is_taken_only_if_it_is_faithful(reply, count):
    assert len(atomic_claims("Iron is hard and grey.", scripted(lambda _: reply).tools)) == count


def test_factscore_ignores_the_unverifiable_and_the_cut_off_drops_whole_texts():
    report = Factuality.of(
        [verified(S, R), verified(S), verified(S, S), verified(R, U, U, U), verified(U)]
    )
    assert [text.factscore for text in report.texts] == [50, 100, 100, 0, None]
    assert (report.factscore.value, report.cut_off) == (62.5, 78.59)
    fewer = Factuality.of(report.texts[:4])
    assert (fewer.cut_off, fewer.factscore_within_cut_off.value) == (51.23, 83.33)


@pytest.mark.usefixtures("with_notes")
def test_verify_rules_on_each_claim_and_cites_its_passage():
    (text,) = scripted().verify(f"{REASONS['Flumazenil']} {REASONS['Naloxone']}").texts
    assert [claim.ruling for claim in text.claims] == [R, S, U]
    assert text.factscore == 50
    assert "aloxone" in text.claims[1].evidence.text


@pytest.mark.usefixtures("with_notes")
def test_verifier_cannot_rule_from_memory():
    credulous = scripted(lambda turn: 0.9 if "state" in turn else 0.1)
    (text,) = credulous.verify("Jupiter has rings. Naloxone melts icy roads.").texts
    assert ([claim.ruling for claim in text.claims], text.factscore) == ([U, U], None)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["Iron is hard."], "potard index"),
        (["notes.txt"], "No such file"),
        (["a b", "--limit", 1], "--pairs"),
    ],
)
def test_bad_verify_names_its_cause(cli, arguments, cause):
    done = cli("verify", *arguments, "--preset", "quick")
    assert (done.status, cause in done.err) == (2, True)


@pytest.mark.usefixtures("with_notes")
def test_explanation_loses_refuted_claims_marks_unsupported_ones_and_quotes_verbatim():
    trace = scripted(explain=True, strategy="support").trace(OPIOID)
    explained = trace.answer.explanations
    assert trace.steps[-1].node == "explain"
    assert (explained["a"].claims, explained["a"].removed) == ([], 1)
    assert [claim.ruling for claim in explained["b"].claims] == [S, U]
    notes = "".join(path.read_text("utf-8") for path in NOTES.iterdir())
    cited = [evidence.text for own in explained.values() for evidence in own.evidence]
    assert cited
    assert all(text in notes for text in cited)


@pytest.mark.usefixtures("with_notes")
def test_with_no_language_model_the_explanation_is_the_evidence(cli):
    answer = json.loads(cli("ask", OPIOID, "--preset", "quick", "--explain", "--json").out)
    assert answer["explanations"]["b"] == {
        "claims": [],
        "removed": 0,
        "evidence": [answer["evidence"]["b"]],
    }


def test_tuned_verifier_is_the_default_and_is_scored_only_on_new_claims(cli, home, tmp_path):
    pairs = [
        {"Claim": f"The {thing} is cheap.", "evidence": f"The {thing} {said}.", "label": label}
        for thing in METALS + FRUITS
        for said, label in {
            "is cheap": "Supports",
            "is not cheap": "Refutes",
            "grows in Peru": "Neutral",
        }.items()
    ]
    path = write_lines(tmp_path / "pairs.jsonl", pairs)
    with pytest.raises(PotardError, match="no entailment model"):
        Potard(preset="quick", verifier=QUICKLY["base"]).verify_pairs(path)
    home.mkdir(exist_ok=True)
    (home / "config.toml").write_text('preset = "quick"\nint8 = false')
    record = Potard().train("verifier", path, **QUICKLY | {"epochs": 10})
    report = json.loads(cli("verify", "--pairs", path, "--json").out)
    assert (report["verifier"], report["left_out"], report["macro_f1"]) == (
        "verifier",
        record.counts["training"],
        100,
    )


@given(st.lists(st.sampled_from([None, 0, 0.3, 0.5, 0.6, 1]), max_size=6))
def test_preference_pairs_drop_ties_and_poor_winners(scores):
    pairs = [
        (scores[int(a)], scores[int(b)])
        for a, b in preference_pairs([Scored(str(n), s) for n, s in enumerate(scores)])
    ]
    assert all(high > 0.5 and high > low for high, low in pairs)
    poor = sum(score in (0, 0.3, 0.5) for score in scores)
    assert len(pairs) == scores.count(0.6) * poor + scores.count(1) * (poor + scores.count(0.6))


def test_confidence_is_the_largest_agreeing_share():
    assert largest_agreeing_share(["The liver.", "In the liver", "liver", "The kidney."]) == 0.75


def by_length(turn):
    """A judge and verifier that tells any model's answers apart, by their length."""
    if "Errors: " in turn:
        return f"It has {turn.split()[-1]}."
    if "Claim: " in turn:
        return 0.9 if ("state" in turn.splitlines()[-1]) == len(turn.splitlines()[-2]) % 2 else 0.1
    return 0.1 + 0.8 * (len(turn) % 2) if "Answer: " in turn else "What is gout?"


@pytest.mark.parametrize("name", ESTIMATORS)
def test_each_estimator_scores_a_real_models_answers(name, monkeypatch):
    monkeypatch.setattr("potard.training.finetune.estimators.ANSWER_TOKENS", 12)
    monkeypatch.setattr("potard.training.finetune.estimators._QUIZ_TOKENS", 6)
    policy = Potard(model=SMALL_MODEL).tools.model.model
    bench = Bench(policy, scripted(by_length).tools, 3, 0)
    # With its own answers as the reference, each of them can be checked.
    reference = "\n\n".join(bench.answers(Topic("gout", "What is gout?", "")))
    scored = ESTIMATORS[name](bench, Topic("gout", "What is gout?", reference))
    assert len(scored) > 1
    assert all(0 <= own.score <= 1 for own in scored)


def test_dpo_resumes_after_its_samples_and_its_adapter_loads_like_any_other(
    tmp_path, shallow_model, monkeypatch
):
    monkeypatch.setattr("potard.training.finetune.estimators.ANSWER_TOKENS", 6)
    prompts = [
        {"prompt": f"What is {metal}?", "reference": f"{metal} is a metal."} for metal in METALS
    ]
    path, asked = write_lines(tmp_path / "prompts.jsonl", prompts), []
    potard = scripted(
        lambda turn: asked.append(turn) or by_length(turn),
        int8=False,
        training={"verifier": {"base": "model"}},
    )
    options = {
        "variant": "writer",
        "base": shallow_model,
        "epochs": 2,
        "validation": 0.3,
        "learning_rate": 1e-3,
    }

    def interrupt(task, *_):
        if task == "Training dpo":
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        potard.train("dpo", path, progress=interrupt, **options)
    asked.clear()
    record = potard.train("dpo", path, **options)
    assert not any("Errors: " in turn for turn in asked)
    assert record.counts["pairs"] == 2 * len(METALS)
    first, *later = (loss for _, loss in record.stages["dpo"].losses)
    assert min(later) < first == pytest.approx(0.693, abs=0.01)
    adapted = Potard(model="dpo", int8=False).tools.model.model
    assert adapted.placement.files.adapter
    assert adapted.generate([("What is iron?",)], 3)[0].reply_tokens
