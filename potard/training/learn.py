"""Learning keyed papers: store them as precedents, then fit the ensemble on all that is stored."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from pydantic import BaseModel

from potard.agent.answerer import Answerer
from potard.agent.state import State
from potard.batch.report import Marked, Report, report_on
from potard.batch.revisions import find_revisions
from potard.config import ENSEMBLE
from potard.errors import PotardError
from potard.exams.identity import identity, origin
from potard.exams.question import Exam, QuestionType
from potard.exams.scoring import OBJECTIVES, exact_match
from potard.files import sole_writer
from potard.progress import Progress
from potard.stores.precedents import Precedent
from potard.tools.ensemble import Ballot
from potard.training.ensemble import Case, choose, cross_fit, fit


class Learned(BaseModel):
    changed: int
    """Precedents added, corrected or removed."""
    unkeyed: int
    precedents: int
    model_calls: int
    errors: list[str]
    """Of the precedents that could not be scored, and were left out of the fit."""
    cross_validated: dict[str, Report]
    """By fit, on the questions that all its members scored."""


def learn(
    answerer: Answerer, exams: Sequence[Exam], forget: Iterable[str], progress: Progress
) -> Learned:
    """Retrieval and model calls are cached, so the same call resumes."""
    store = answerer.tools.precedents
    if keyless := [exam.name for exam in exams if not exam.keys]:
        raise PotardError(f"There is no key to learn from in {', '.join(keyless)}.")
    papers = [store.find(paper) for paper in forget]
    find_revisions(answerer)
    with sole_writer(store.folder):
        changed = sum(map(store.remove, papers)) + sum(map(store.add, exams))
        learner = Learner(answerer, progress)
        reports: dict[str, Report] = {}
        for members in dict.fromkeys(tuple(answerer.panel.members(kind)) for kind in QuestionType):
            reports |= learner.refit(members)
    return Learned(
        changed=changed,
        unkeyed=sum(len(exam.questions) - len(exam.keys) for exam in exams),
        precedents=len(learner.precedents),
        model_calls=learner.model_calls,
        errors=learner.errors,
        cross_validated=reports,
    )


class Learner:
    """Each precedent is answered with itself left out, so its scores are out of fold."""

    def __init__(self, answerer: Answerer, progress: Progress) -> None:
        self._answerer = answerer
        self._progress = progress
        # In the order of a hash: a fair sample for the budget, and the same one next time.
        self.precedents = sorted(
            answerer.tools.precedents.all(), key=lambda p: identity(p.question)
        )
        self.model_calls = 0
        self.errors: list[str] = []

    def refit(self, members: Sequence[str]) -> dict[str, Report]:
        """Fit the members, and the cheap ones alone, which another model will start from."""
        cheap = self._answerer.panel.cheap(members)
        cases = dict(self.cases(cheap)) if cheap else {}
        reports = self._fit(cheap, cases.values())
        if len(cheap) < len(members):
            reports |= self._fit(members, (cases | dict(self.cases(members))).values())
        return reports

    def cases(self, members: Sequence[str]) -> Iterator[tuple[int, Case]]:
        """The members' scores for each precedent, as far as the budget of model calls goes."""
        # A trained `types` would know these very keys, so the shipped classifier stands in.
        voters = self._answerer.variant(
            strategy=ENSEMBLE,
            ensemble={"members": members, "skip": False},
            explain=False,
            classifier="wording",
        )
        budget = voters.tools.settings.ensemble.budget
        is_costly = len(voters.panel.cheap(members)) < len(members)
        most_calls = 1
        # On its own training questions, a member would seem far better than it is.
        seen = voters.panel.seen(members)
        for number, precedent in enumerate(self.precedents):
            if seen and origin(precedent.question) in seen:
                continue
            if not is_costly:
                self._progress("Scoring precedents", number, len(self.precedents))
            elif self.model_calls + max(most_calls, len(precedent.question.options)) > budget:
                return
            else:
                self._progress("Calling the model", self.model_calls, budget)
            trace = voters.trace(precedent.question)
            calls = sum(len(step.calls) for step in trace.steps)
            self.model_calls = self.model_calls + calls
            most_calls = max(most_calls, calls)
            if trace.answer.error:
                self.errors.append(
                    f"{precedent.paper}, question {precedent.number}: {trace.answer.error}"
                )
                if is_costly:  # A node that fails leaves no calls in the trace.
                    self.model_calls += len(precedent.question.options)
            else:
                yield number, _case(precedent, State.after(trace.question, trace.steps))

    def _fit(self, members: Sequence[str], cases: Iterable[Case]) -> dict[str, Report]:
        panel = self._answerer.panel
        defaults = panel.defaults(members)
        costly = members[len(panel.cheap(members)) :]
        metric = OBJECTIVES.get(panel.tools.settings.objective, exact_match)
        by_language = defaultdict(list)
        for case in cases:
            by_language[case[0].detected.language].append(case)
        reports = {}
        for language, own in by_language.items():
            if (fitted := fit(own, defaults, costly)).questions:
                name = panel.fit_name(members, language)
                panel.tools.precedents.save_fit(name, fitted)
                held_out = zip(own, cross_fit(own, defaults, costly), strict=True)
                marked = [
                    Marked(ballot.question, ballot.detected.type, choose(ballot, fold, metric), key)
                    for (ballot, key), fold in held_out
                    if ballot.scores.keys() >= set(members)
                ]
                reports[name] = report_on(marked)
        return reports


def _case(precedent: Precedent, state: State) -> Case:
    return Ballot(state.question, state.detected, state.scores), precedent.labels
