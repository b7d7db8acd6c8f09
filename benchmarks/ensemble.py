"""The ensemble's scores and ablations: `python -m benchmarks.ensemble [PART...]`."""

from dataclasses import replace
from functools import cache

from benchmarks.material import DATA, FRENCH_DEV, FRENCH_TRAIN, OPENBOOK_DEV, learned, run_parts
from potard import Potard, Scores, State, Strategy, read_exam
from potard.batch.report import Marked, mark, report_on
from potard.exams.formats import deft
from potard.exams.question import Exam
from potard.exams.scoring import OBJECTIVES
from potard.progress import silent
from potard.terms import terms
from potard.tools.ensemble import Ballot
from potard.tools.precedents.tfidf import TermIndex
from potard.training.ensemble import Case, choose, cross_fit, fit
from potard.training.learn import Learner

CHEAP = ["precedent", "support"]
_NEAR_DUPLICATE = 0.7
_HEADQA_QUESTIONS = 100


def summary(marked: list[Marked]) -> dict:
    return report_on(marked).model_dump(exclude={"by_answers"})


def answered(potard: Potard, exam: Exam) -> list[Marked]:
    return mark(exam, {question.id: potard.ask(question) for question in exam.questions})


def cases(potard: Potard, exam: Exam) -> list[Case]:
    traces = map(potard.answerer.variant(ensemble={"skip": False}).trace, exam.questions)
    states = (State.after(trace.question, trace.steps) for trace in traces)
    return [(Ballot(s.question, s.detected, s.scores), exam.keys[s.question.id]) for s in states]


@cache
def train_cases() -> list[Case]:
    return [case for _, case in Learner(learned("quick").answerer, silent).cases(CHEAP)]


def decided(some: list[Case], fits: list, objective: str = "emr") -> list[Marked]:
    return [
        Marked(
            ballot.question,
            ballot.detected.type,
            choose(ballot, fitted, OBJECTIVES[objective]),
            key,
        )
        for (ballot, key), fitted in zip(some, fits, strict=True)
    ]


def learn() -> dict:
    """Fits the ensemble with and without the model, and cross-validates each."""
    report = learned("small").learn(FRENCH_TRAIN)
    return report.model_dump()


def on_dev(preset: str) -> dict:
    """Dev under each objective."""
    results = {}
    dev = read_exam(FRENCH_DEV)
    potard = learned(preset)
    marked = {}
    for objective in (*OBJECTIVES, "paper"):
        potard.answerer = potard.answerer.variant(objective=objective)
        marked[objective] = answered(potard, dev)
        results[f"dev {objective}"] = summary(marked[objective])

    def words(question):
        return terms(" ".join([question.stem, *question.options.values()]))

    train = TermIndex.build([words(question) for question in read_exam(FRENCH_TRAIN).questions])
    novel = [
        m for m in marked["emr"] if train.similarities(words(m.question)).max() < _NEAR_DUPLICATE
    ]
    return results | {"dev without near-duplicates": summary(novel)}


def ablation() -> dict:
    """The `quick` ensemble refitted without one member or both."""
    potard = learned("quick")
    train = train_cases()
    dev = cases(potard, read_exam(FRENCH_DEV))
    results = {}
    for members in (CHEAP, CHEAP[:1], CHEAP[1:], []):
        own_train, own_dev = (
            [
                (replace(b, scores={name: b.scores[name] for name in members}), key)
                for b, key in some
            ]
            for some in (train, dev)
        )
        defaults = potard.answerer.panel.defaults(members)
        folds = cross_fit(own_train, defaults)
        fitted = fit(own_train, defaults)
        for objective in ("emr", "hamming"):
            name = f"{'+'.join(members) or 'prior'} {objective}"
            results[f"train {name}"] = summary(decided(own_train, folds, objective))
            results[f"dev {name}"] = summary(decided(own_dev, [fitted] * len(dev), objective))
    return results


def strong_member() -> dict:
    """GPT-4's published dev answers, replayed as a member."""
    dev = read_exam(FRENCH_DEV)
    path = FRENCH_DEV.with_name("published-dev") / "gpt-4-0314.txt"
    choices = deft.parse_choices(path.read_text(), dev, path.name)

    def replay(state, _tools):
        choice = choices[state.question.id]
        return Scores(
            about="chosen", values={k: float(k in choice) for k in state.question.options}
        )

    members = [*CHEAP, "gpt4"]
    plugins = {"gpt4": Strategy(replay, uses_model=False)}
    potard = learned("quick", plugins=plugins, ensemble={"members": members})
    own = cases(potard, dev)
    folds = cross_fit(own + train_cases(), potard.answerer.panel.defaults(members))
    return {
        "unfitted": summary(answered(potard, dev)),
        "cross-fitted": summary(decided(own, folds[: len(own)])),
    }


def english() -> dict:
    """Exams that were not learned: the ensemble beside each of its members."""
    headqa = read_exam(DATA / "exams/headqa/dev_HEAD_EN.json")
    pharmacy = headqa.only(question for question in headqa.questions if "_F-" in question.id)
    exams = {
        "book": read_exam(OPENBOOK_DEV).first(150),
        "corpora": pharmacy.first(_HEADQA_QUESTIONS),
    }
    results = {}
    for library, exam in exams.items():
        potard = learned("small", library)
        for strategy in ("ensemble", "verdict", *CHEAP):
            potard.answerer = potard.answerer.variant(strategy=strategy)
            results[f"{exam.name} {strategy}"] = summary(answered(potard, exam))
    return results


PARTS = {
    "learn": learn,
    "quick": lambda: on_dev("quick"),
    "ablation": ablation,
    "strong_member": strong_member,
    "small": lambda: on_dev("small"),
    "english": english,
}

if __name__ == "__main__":
    run_parts("ensemble", PARTS)
