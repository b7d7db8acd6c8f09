import re

from potard.agent.state import State
from potard.exams.wording import negations
from potard.records import Rewrite, Update
from potard.terms import terms
from potard.text import fold
from potard.tools.language.recorded import Request
from potard.tools.toolbox import Toolbox

_PLAIN = {"fr": "Est-ce exact : {} ?", "en": "Is this correct: {}?"}
_LEAST_KEPT = 0.75


def reformulate(state: State, tools: Toolbox) -> Update:
    """Have the model rewrite each option as an affirmative yes/no question."""
    options, topic, language = state.claims, state.detected.topic, state.detected.language
    requests = [
        Request(
            tools.prompts["reformulate"], {"language": language, "topic": topic, "option": text}
        )
        for text in options.values()
    ]
    # A faithful rewrite is no longer than its parts, and a token is over two characters.
    longest = 12 + (len(topic) + max(map(len, options.values()))) // 2
    replies = tools.model.generate(requests, min(longest, 96), one_line=True)
    rewrites = {}
    for (label, option), written in zip(options.items(), replies, strict=True):
        fault = find_fault(written, topic, option)
        plain = _PLAIN[language].format(f"{topic} {option.rstrip('.')}".strip())
        rewrites[label] = Rewrite(written=written, used=plain if fault else written, fault=fault)
    return Update(rewrites=rewrites)


def find_fault(written: str, topic: str, option: str) -> str | None:
    """Why a rewrite cannot stand for its option, if it cannot."""
    if not written.endswith("?"):
        return "it is not a question"
    wanted = set(terms(option))
    kept = set(terms(written))
    numbers = {term for term in wanted if term.isdigit()}
    if len(wanted & kept) < _LEAST_KEPT * len(wanted) or not numbers <= kept:
        return "it loses the option"
    if terms(topic) and not kept & set(terms(topic)):
        return "it loses the topic"
    if not negations(option) <= negations(written) <= negations(f"{topic} {option}"):
        return "it negates the option"
    if re.match(r"(?:wh\w+|how|quel\w*|l[ae]s?quel\w*|comment|pourquoi|combien)\b", fold(written)):
        return "it is not a yes/no question"
    return None
