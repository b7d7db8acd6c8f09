"""The options' texts, and the key that their marks give. No mark may stay in a text."""

import re
from dataclasses import dataclass

from potard.exams.formats.paper.key_lines import VERDICT
from potard.exams.formats.paper.line import Line
from potard.exams.question import LABELS

_TICK = re.compile(r"(?: ?[✓✔✅]\ufe0f?| \*| [(\[](?i:correct|bonne réponse|vrai)[)\]])$")
_CROSS = re.compile(r"(?: ?[✗✘❌]| [(\[](?i:incorrect|faux)[)\]])$")
_ENDINGS = ("✓", "✔", "✅", "\ufe0f", "*", ")", "]", "✗", "✘", "❌")
_RULING = re.compile(r" (?:[:→=>–—-]{1,2} )?(?:\(?(?:(VRAI|Vrai)|FAUX|Faux)\b|\((?:(V)|F)\))")


@dataclass(frozen=True)
class Options:
    texts: list[str]
    key: str | None = None
    are_verdicts: bool = False
    """Whether they only say "Vrai" or "Faux" of another run's options."""


def read_options(runs: list[list[Line]]) -> Options:
    texts = [_text(lines) for lines in runs]
    if not texts:
        return Options(texts)
    if VERDICT.match(texts[0]) and all(verdicts := [VERDICT.match(text) for text in texts]):
        return Options(texts, _labels([bool(v and v[1]) for v in verdicts]), are_verdicts=True)
    if _RULING.search(texts[0]) and all(rulings := [_RULING.search(text) for text in texts]):
        kept = [ruling.string[: ruling.start()] for ruling in rulings if ruling]
        return Options(kept, _labels([bool(r and (r[1] or r[2])) for r in rulings]))
    ticks = [lines[0].ticked for lines in runs]
    bold = [lines[0].bold for lines in runs]
    for n, text in enumerate(texts):
        if text.endswith(_ENDINGS):
            texts[n], count = _TICK.subn("", _CROSS.sub("", text))
            ticks[n] = ticks[n] or bool(count)
    # If all are in bold, that is only the paper's style.
    return Options(texts, _labels(ticks) or (None if all(bold) else _labels(bold)) or None)


def _text(lines: list[Line]) -> str:
    first, *rest = lines
    assert first.option
    text = first.option["text"]
    return " ".join(filter(None, [text, *(line.text for line in rest)])) if rest else text


def _labels(marked: list[bool]) -> str:
    return " ".join(label for label, is_marked in zip(LABELS, marked, strict=False) if is_marked)
