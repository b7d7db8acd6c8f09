"""The verifier, and tuning for factuality: `python -m benchmarks.factuality [PART...]`."""

import gzip
import json
from dataclasses import asdict, replace
from pathlib import Path
from random import Random

from benchmarks.material import BUILD, CORPORA, DATA, home, run_parts
from potard import Potard
from potard.batch.pair_scoring import Labelled, read_pairs, score_pairs
from potard.progress import silent
from potard.records import Ruling
from potard.tools.sentences import split_sentences
from potard.training.finetune.dpo import preference_pairs
from potard.training.finetune.estimators import ESTIMATORS, Bench, Topic, read_topics
from potard.training.finetune.factuality import stages
from potard.training.finetune.job import split

PAIRS = {"healthver": "healthver-dev.csv", "factcheck": "factcheck-bench.jsonl"}
PAIR_MAKER = "cross-encoder/nli-MiniLM2-L6-H768"
_HELD_OUT = 0.4
_PROMPTS = 100
_TEST_PROMPTS = 60


def own(preset: str = "quick", **settings: object) -> Potard:
    return Potard(home=home("factuality"), preset=preset, **settings)


def written(name: str, records: list[dict]) -> Path:
    path = BUILD / f"{name}.jsonl"
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return path


def parts(name: str) -> tuple[list[Labelled], list[Labelled]]:
    """Split by claim. The hash is salted, so that training's own validation split is another."""
    return split(read_pairs(DATA / "factuality" / PAIRS[name]), _HELD_OUT, "test")


def french() -> list[Labelled]:
    """Model-written and model-labelled claims, each on one sentence of the corpora."""
    rows = [
        *map(json.loads, Path(__file__).with_name("french_claims.jsonl").read_text().splitlines())
    ]
    texts = {}
    for corpus in {row["corpus"] for row in rows}:
        with gzip.open(CORPORA / f"fr/{corpus}.jsonl.gz") as file:
            texts |= {record["id"]: record["text"] for record in map(json.loads, file)}
    return [
        Labelled(split_sentences(texts[row["id"]])[row["sentence"]], row[ruling], ruling)
        for row in rows
        for ruling in Ruling
    ]


def scored(verifier: str, names: tuple[str, ...] = tuple(PAIRS), preset: str = "quick") -> dict:
    claims = french()
    unrelated = [
        replace(pair, evidence=claims[n - len(claims) // 2].evidence, ruling=Ruling.UNVERIFIABLE)
        for n, pair in enumerate(claims)
    ]
    sets = {name: parts(name)[1] for name in names} | {"french": claims, "unrelated": unrelated}
    tools = own(preset, verifier=verifier).tools
    return {name: score_pairs(tools, pairs, silent).model_dump() for name, pairs in sets.items()}


def tuned() -> dict:
    pairs = [asdict(pair) for name in PAIRS for pair in parts(name)[0]]
    record = own().train("verifier", written("verifier-pairs", pairs))
    return {"record": record.model_dump(exclude={"seen"})} | scored("verifier")


def topics() -> tuple[list[Topic], list[Topic]]:
    """The first prompt of each entity of two institutes' pages, split by entity."""
    first = {}
    for name in ("ninds", "mplus"):
        for topic in read_topics(DATA / f"factuality/medquad/{name}.jsonl"):
            first.setdefault(topic.group, topic)
    training, test = split(list(first.values()), _HELD_OUT, "test")
    return Random(0).sample(training, _PROMPTS), Random(0).sample(test, _TEST_PROMPTS)


def dpo() -> dict:
    """One verifier makes the pairs, and the tuned one gives the scores."""
    prompts, test = (
        written(name, [asdict(topic) | {"entity": topic.group} for topic in part])
        for name, part in zip(("prompts", "test-prompts"), topics(), strict=True)
    )
    return own(verifier=PAIR_MAKER).train("dpo", prompts, test=[test]).model_dump(exclude={"seen"})


def estimators() -> dict:
    """Four samples for each of ten prompts, with `small`'s model as the judge."""
    tools = own("small", verifier=PAIR_MAKER).tools
    results = {}
    bench = Bench(stages(tools)["supervised"], tools, 4, 0)
    for name, estimate in ESTIMATORS.items():
        answers = [estimate(bench, topic) for topic in topics()[0][:10]]
        pairs = [pair for own in answers for pair in preference_pairs(own)]
        results[name] = {"answers": sum(map(len, answers)), "pairs": len(pairs)}
    return results


PARTS = {
    "base": lambda: scored(own().settings.training["verifier"].base),
    "tuned": tuned,
    "language_model": lambda: scored("model", (), "small"),
    "dpo": dpo,
    "estimators": estimators,
}

if __name__ == "__main__":
    run_parts("factuality", PARTS)
