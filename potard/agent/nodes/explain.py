from potard.agent.state import State
from potard.exams.claims import Claims
from potard.records import Claim, Evidence, Explanation, Ruling, Update
from potard.tools.language.recorded import Request
from potard.tools.sentences import whole_sentences
from potard.tools.toolbox import Toolbox
from potard.tools.verification.claims import clauses
from potard.tools.verification.verifier import check

_REPLY_TOKENS = 56


def explain(state: State, tools: Toolbox) -> Update:
    """Give each option a reason whose claims have been checked, or with no model its evidence."""
    assert state.answer is not None
    claims = Claims.of(state.question)
    evidence = {k: state.evidence([k]) for k in claims.texts if k not in (claims.none, claims.all)}
    checked = _reasons(state, tools, evidence) if tools.has_model else {k: [] for k in evidence}
    explanations = {label: _explanation(checked[label], evidence[label]) for label in evidence}
    return Update(answer=state.answer.model_copy(update={"explanations": explanations}))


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
    return Explanation(
        claims=kept, removed=len(claims) - len(kept), citations=cited or evidence[:1]
    )
