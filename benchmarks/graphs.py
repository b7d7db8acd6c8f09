"""Knowledge graphs and drug interactions: `python -m benchmarks.graphs [PART...]`."""

from benchmarks.material import BUILD, DATA, home, run_parts
from potard import Potard
from potard.training.finetune.ddi_corpus import read_corpus, write_corpus

SLICE = DATA / "graphs/wikidata-slice"
WWQ, SIMPLE = SLICE / "wwq_test.jsonl", SLICE / "simplequestions_valid.jsonl"
QALD = DATA / "graphs/qald10/qald_10.json"
DDI_TRAIN, DDI_TEST = DATA / "ddi2013/train", DATA / "ddi2013/test"
_MODEL_QUESTIONS = 50  # Of each file.
# A tenth of the corpus makes few steps an epoch.
_SMALL_RECIPE = {
    "base": "sentence-transformers/all-MiniLM-L6-v2",
    "epochs": 5,
    "patience": 10,
    "learning_rate": 2e-4,
}


def loaded(name: str, file: object, preset: str = "quick") -> Potard:
    potard = Potard(home=home(name), preset=preset)
    if not potard.kg.sources():
        potard.kg.load(file)
    return potard


def wikidata(strategy: str, questions: object, limit: int | None = None) -> dict:
    potard = loaded("wikidata", SLICE / "graph.ttl.gz", "small")
    return potard.kg.evaluate(questions, strategy, limit=limit).model_dump()


def grounded() -> dict:
    return {
        "wwq": wikidata("grounded", WWQ),
        "first": first("grounded"),
        "simple": wikidata("grounded", SIMPLE),
        "qald on the slice": wikidata("grounded", SLICE / "qald10_test.jsonl"),
        "ck25": loaded("ck25", DATA / "graphs/ck25/prod-inst.ttl")
        .kg.evaluate(DATA / "graphs/ck25/questions.yml")
        .model_dump(),
    }


def first(strategy: str) -> dict:
    return {file.stem: wikidata(strategy, file, _MODEL_QUESTIONS) for file in (WWQ, SIMPLE)}


def trained(what: str) -> dict:
    potard = Potard(home=home("ddi"), preset="quick")
    return potard.train(what, DDI_TRAIN, test=[DDI_TEST]).model_dump(exclude={"seen"})


def augmentation() -> dict:
    """Every tenth document of train, with and without the rewrites."""
    sentences = read_corpus(DDI_TRAIN)
    tenth = BUILD / "ddi-tenth.xml"
    documents = set(sorted({sentence.group for sentence in sentences})[::10])
    tenth.write_bytes(write_corpus(s for s in sentences if s.group in documents))
    potard = Potard(home=home("augment"), preset="small", training={"ddi": _SMALL_RECIPE})
    augmented = potard.train("augment", tenth)
    rewrites = potard.tools.trained.files(augmented) / "rewrites.xml"
    # In float32, since a conversion would take longer than the test.
    potard = Potard(
        home=home("augment"), preset="quick", int8=False, training={"ddi": _SMALL_RECIPE}
    )
    return augmented.counts | {
        name: [
            potard.train("ddi", *data, seed=seed, test=[DDI_TEST]).scores[str(DDI_TEST)]["f1"]
            for seed in range(3)
        ]
        for name, data in {"without": [tenth], "with": [tenth, rewrites]}.items()
    }


PARTS = {
    "grounded": grounded,
    "sparql": lambda: first("sparql"),
    "recall": lambda: first("recall"),
    "recall_qald": lambda: wikidata("recall", QALD),
    "ddi": lambda: trained("ddi"),
    "tagger": lambda: trained("tagger"),
    "augmentation": augmentation,
}

if __name__ == "__main__":
    run_parts("graphs", PARTS)
