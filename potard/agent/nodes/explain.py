import logging
import time

from potard.agent.state import State
from potard.errors import QuestionError
from potard.exams.claims import Claims
from potard.records import Claim, Evidence, Explanation, Ruling, Update
from potard.tools.language.recorded import Request
from potard.tools.sentences import whole_sentences
from potard.tools.toolbox import Toolbox
from potard.tools.verification.claims import clauses
from potard.tools.verification.verifier import check

log = logging.getLogger(__name__)

_REPLY_TOKENS = 56


def explain(state: State, tools: Toolbox) -> Update:
    """Give each option a reason whose claims have been checked, or with no model its evidence."""
    assert state.answer is not None
    started = time.perf_counter()
    claims = Claims.of(state.question)
    evidence = {label: state.evidence([label]) for label in claims.plain(claims.texts)}
    checked: dict[str, list[Claim]] = {}
    try:
        checked = _reasons(state, tools, evidence) if tools.has_model else {}
    except QuestionError as error:  # The answer stands without its reasons.
        log.warning("Question %s is explained by its evidence alone: %s", state.question.id, error)
    changes = {
        "explanations": {k: _explanation(checked.get(k, []), evidence[k]) for k in evidence},
        "seconds": round(state.answer.seconds + time.perf_counter() - started, 3),
    }
    return Update(answer=state.answer.model_copy(update=changes))


def _reasons(
    state: State, tools: Toolbox, evidence: dict[str, list[Evidence]]
) -> dict[str, list[Claim]]:
    # The model is not told Potard's choice: it would argue for a wrong one as readily.
    shared = {
        "language": state.detected.language,
        "topic": state.detected.topic,
        "context": state.question.context,
    }
    requests = [
        Request(tools.prompts["claims/explain"], shared | {"option": state.claims[label]}, found)
        for label, found in evidence.items()
    ]
    replies = tools.model.generate(requests, _REPLY_TOKENS, one_line=True)
    return {
        label: check(tools, [(claim, found) for claim in clauses(whole_sentences(reply))])
        for (label, found), reply in zip(evidence.items(), replies, strict=True)
    }


def _explanation(claims: list[Claim], evidence: list[Evidence]) -> Explanation:
    kept = [claim for claim in claims if claim.ruling != Ruling.REFUTED]
    cited = list(dict.fromkeys(claim.evidence for claim in claims if claim.evidence))
    return Explanation(claims=kept, removed=len(claims) - len(kept), evidence=cited or evidence[:1])
