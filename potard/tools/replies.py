"""Reading which options a model's reply names."""

import re
from collections.abc import Collection

_THINKING = re.compile(r"<think>.*?(?:</think>|$)", re.DOTALL)
# A few-shot model often runs on into a question of its own.
_NEXT_QUESTION = re.compile(r"\n\W*(?:question|example|exemple|notes|user)\b.*", re.I | re.DOTALL)
_CUE = re.compile(
    r"\b(?:r[ée]ponses?|answers?)(?: (?:correctes?|exactes?|finale))?"
    r"(?: ?:| (?:is|are|est|sont)\b ?:?)",
    re.IGNORECASE,
)
_JOINER = r"(?:[ ,;|/&+]|\bet\b|\band\b)+"
_LETTER = r"\(?[A-Za-z](?![\w'’])\)?"
_LIST = re.compile(rf"{_LETTER}(?:{_JOINER}{_LETTER})*")
_BRACKETED = re.compile(r"(?<!\w)\(([A-Za-z])\)")
_LEADING = re.compile(r"^[-• ]*([A-Z]|[a-z](?=\)))[.):](?: |$)", re.MULTILINE)
_JUDGEMENT = re.compile(
    r"\b(?:faux|fausses?|false|wrong|in(?:correct|exact)e?s?)\b|\b(?:not|pas) \(", re.IGNORECASE
)
_SPECIES = re.compile(r"[A-Z]\. (?:coli|aureus|difficile|cereus|albicans|[a-z]+(?:ae|ii|ium))\b")


def read_choice(reply: str, labels: Collection[str]) -> list[str] | None:
    """The options that a reply names, or None: an unclear reply is never guessed at."""
    text = _NEXT_QUESTION.sub("", _THINKING.sub("", reply).strip())
    text = re.sub(r"[*$`]|\\boxed|[{}]", "", text)
    # The model's last word counts, if it can be read.
    for part in reversed(_CUE.split(text)):
        if named := _letters(part.strip()):
            choice = sorted({letter.lower() for letter in named})
            return choice if set(choice) <= set(labels) else None
    return None


def _letters(text: str) -> list[str]:
    if _SPECIES.match(text):
        return _BRACKETED.findall(text)
    line = text.partition("\n")[0].strip(" .")
    is_run = re.fullmatch(r"[A-Z]{2,}|[a-h]{2,}", line) and list(line) == sorted(set(line))
    if is_run:
        return list(line)
    if _LEADING.match(text):
        return _unless_judged(_LEADING.findall(text), text)
    if listed := _LIST.match(line):
        letters = re.findall(r"\b[A-Za-z]\b", listed[0])
        rest = line[listed.end() :]
        # "A diuretic", "I think" and "B, a diuretic" have a word that is no label.
        article = "aAIy" if len(letters) == 1 else "a"
        if listed[0][-1] in article and re.match(r" (?!(?:is|est)\b)\w", rest):
            letters.pop()
        is_range = re.match(r"-[A-Za-z]\b", rest)
        if is_range or (re.match(r" (?:is|are|est|sont) ", rest) and _JUDGEMENT.search(rest)):
            return []
        if letters:
            return letters
    return _unless_judged(_BRACKETED.findall(text), text)


def _unless_judged(letters: list[str], text: str) -> list[str]:
    """A reply that calls some of its letters false does not simply name them."""
    return [] if len(letters) > 1 and _JUDGEMENT.search(text) else letters
