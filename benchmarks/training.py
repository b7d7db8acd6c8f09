"""Trains and scores the systems of both DEFT papers: `python -m benchmarks.training [PART...]`."""

from dataclasses import replace

from benchmarks.ensemble import CHEAP, answered, decided, summary, train_cases
from benchmarks.material import BUILD, DATA, FRENCH_DEV, FRENCH_TRAIN, learned, run_parts
from potard import Potard, read_exam
from potard.exams.formats.structured import write_jsonl
from potard.exams.identity import identity
from potard.exams.scoring import METRICS, Figure
from potard.progress import silent
from potard.prompts import Prompts
from potard.training.ensemble import cross_fit
from potard.training.learn import Learner

MEMBERS = ["multilabel", "nli", "seq2seq", "lora"]
ZERO_SHOT = BUILD / "zero-shot"
_LORA_QUESTIONS = 500
_EMBEDDER_QUESTIONS = 60


def trained(potard: Potard, what: str, *data: object, **options: object) -> dict:
    record = potard.train(what, *(data or [FRENCH_TRAIN]), **{"test": [FRENCH_DEV]} | options)
    return record.model_dump(exclude={"seen"})


def own(name: str = "trained", **settings: object) -> Potard:
    return learned("quick", name=name, examples=0, **settings)


def nli_as_judge() -> dict:
    """LIMICS's classifier: `small` rewrites the options, and `nli` judges them."""
    potard = learned("small", name="trained", strategy="binary", judge="nli")
    return summary(answered(potard, read_exam(FRENCH_DEV)))


def lora() -> dict:
    """An adapter for `direct` without its examples; then both models, with and without them."""
    folder = ZERO_SHOT
    dev = read_exam(FRENCH_DEV)
    folder.mkdir(exist_ok=True)
    prompt = Prompts().files()["direct.toml"].read_text()
    (folder / "direct.toml").write_text(prompt.partition("[[examples]]")[0])
    results = {"record": trained(own(prompts=folder), "lora", limit=_LORA_QUESTIONS, test=[])}
    for shots, prompts in {"zero-shot": folder, "few-shot": None}.items():
        for model in (results["record"]["recipe"]["base"], "lora"):
            potard = own(prompts=prompts, model=model, strategy="direct")
            results[f"{model}, {shots}"] = summary(answered(potard, dev))
    return results


def embedder() -> dict:
    exam = BUILD / "embedder-exam.jsonl"
    exam.write_text("".join(write_jsonl(read_exam(FRENCH_TRAIN).first(_EMBEDDER_QUESTIONS))))
    pairs, test = (DATA / f"sts/stsb-fr-{split}.csv" for split in ("train", "test"))
    return trained(own(), "embedder", pairs, exam, test=[test])


def members() -> dict:
    """What each adds to `quick`, cross-validated on the questions that none was trained on."""
    answerer = own(prompts=ZERO_SHOT, ensemble={"budget": 10**6}).answerer
    held_out = [case for _, case in Learner(answerer, silent).cases([*CHEAP, *MEMBERS])]
    known = {identity(ballot.question) for ballot, _ in held_out}
    others = [case for case in train_cases() if identity(case[0].question) not in known]
    marks = {}
    for added in ([], *([name] for name in MEMBERS), MEMBERS):
        names = CHEAP + added
        cases = [(replace(b, scores={n: b.scores[n] for n in names}), key) for b, key in held_out]
        fits = cross_fit(cases + others, answerer.panel.defaults(names), added)
        marks["+".join(added)] = decided(cases, fits[: len(cases)])
    return {"without": summary(marks[""])} | {
        name: {
            metric: Figure.mean(
                [b.mark(metric) - a.mark(metric) for a, b in zip(marks[""], some, strict=True)]
            )
            for metric in METRICS
        }
        for name, some in marks.items()
        if name
    }


def calibrated() -> dict:
    """Each encoder and `seq2seq` alone, after `learn` has fitted it on its validation questions."""
    results = {}
    dev = read_exam(FRENCH_DEV)
    strategies = {name: (name, "trained", True) for name in MEMBERS[:3]}
    for title, (name, home, has_evidence) in (
        strategies | {"nli, closed-book": ("nli", "closed-book", False)}
    ).items():
        potard = own(
            home, strategy=name, retrieval={"enabled": has_evidence}, ensemble={"budget": 10**6}
        )
        potard.learn()
        results[title] = summary(answered(potard, dev))
    return results


PARTS = {
    "types": lambda: trained(own(), "types"),
    "multilabel": lambda: trained(own(), "multilabel"),
    "nli": lambda: trained(own("closed-book", retrieval={"enabled": False}), "nli"),
    "nli_with_evidence": lambda: trained(own(), "nli"),
    "seq2seq": lambda: trained(own(), "seq2seq"),
    "lora": lora,
    "embedder": embedder,
    "calibrated": calibrated,
    "members": members,
    "nli_as_judge": nli_as_judge,
}

if __name__ == "__main__":
    run_parts("training", PARTS)
