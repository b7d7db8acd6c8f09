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
    if leading := _LEADING.match(text) and _LEADING.findall(text):
        return leading
    if listed := _LIST.match(line):
        letters = re.findall(r"\b[A-Za-z]\b", listed[0])
        rest = line[listed.end() :]
        # "a diuretic" and "I think" begin with a word, not a label.
        is_word = (
            len(letters) == 1 and listed[0] in "aAIy" and re.match(r" (?!(?:is|est)\b)\w", rest)
        )
        if not is_word:
            return letters
    return _BRACKETED.findall(text)
