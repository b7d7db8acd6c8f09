"""A paper's lines without their markup, with each option and each key on a line of its own."""

import re
from collections.abc import Iterable, Iterator

from potard.exams.formats.paper import key_lines, marks
from potard.exams.formats.paper.line import Line
from potard.exams.formats.paper.pages import Placed, body_lines
from potard.exams.formats.paper.verdicts import plain_verdicts
from potard.exams.question import LABELS

_MARKUP = re.compile(r"[*\[<☐□☑☒✓✔✅✗✘❌]")
_RULE = re.compile(r"^[-_=*]{3,}$|</?details>")
_SUMMARY = re.compile(r"<summary>[^<]*</summary>")
_BOLD = re.compile(r"\*\*(?=[^\s*])((?:[^*]|\*(?!\*))+)\*\*")
_IMAGE = re.compile(r"!\[[^\[\]]*\]\([^()]*\)")
_BOX = re.compile(r"(?:[-*] ?)?(?:\[([ xX])\]|([☐□☑☒])) ?(.+)")
_SIGN = re.compile(r"(?:- )?(?:([✓✔✅])\ufe0f? ?|(\*)(?=[A-Za-z][.)] )|[✗✘❌] ?)(.+)")
_SECOND_LABEL = re.compile(r" \(?[b-hB-H](?:[.)]| -) ")
_INLINE_STYLES = ("({})", "{})", "{}.", "{} -")


def read_lines(text: str, source: str) -> list[Line]:
    lines: list[Line] = []
    side_by_side = 0  # How many options the lines just above have held, several to a line.
    unmarked = plain_verdicts(_unmarked(body_lines(text, source)))
    for place, whole, _, ticked, bold in _with_cues_joined(unmarked):
        parts = _split_inline(whole, side_by_side) if _SECOND_LABEL.search(whole) else [whole]
        for part in parts:
            option = marks.OPTION.fullmatch(part)
            if option and ":" in part and (split := key_lines.split_key(part))[1]:
                lines.append(Line(place, split[0], marks.OPTION.fullmatch(split[0]), ticked, bold))
                lines.append(Line(place, split[1]))
            else:
                lines.append(Line(place, part, option, ticked, bold))
        side_by_side = LABELS.find(option["label"].lower()) + 1 if option and parts[1:] else 0
    return lines


def _unmarked(lines: Iterable[Placed]) -> Iterator[Line]:
    boxes = 0
    for place, text in lines:
        ticked = bold = is_box = False
        if _MARKUP.search(text) or text.startswith(("---", "___", "===")):
            bold = text.endswith("**") and len(_BOLD.sub("", text).strip("-*•.) ")) < 2
            bold = bold and not _BOLD.fullmatch(text.lstrip("- ")[:7].strip())
            text = _IMAGE.sub("[image]", _BOLD.sub(r"\1", _RULE.sub("", text)))
            text = _SUMMARY.sub("Réponse : ", text).strip()
            if box := _BOX.fullmatch(text):
                label = LABELS[boxes % len(LABELS)]
                option = marks.OPTION.fullmatch(box[3])
                text = (
                    box[3] if option and option["label"].lower() == label else f"{label}. {box[3]}"
                )
                ticked = (box[1] or box[2]) in "xX☑☒"
                is_box = True
            elif (sign := _SIGN.fullmatch(text)) and marks.OPTION.fullmatch(sign[3]):
                ticked = bool(sign[1] or sign[2])
                text = sign[3]
        if is_box or (boxes and text and not text[0].islower()):
            boxes = boxes + 1 if is_box else 0
        yield Line(place, text, None, ticked, bold)


def _with_cues_joined(lines: Iterable[Line]) -> Iterator[Line]:
    """A key's letters may stand on the line below "Answer:", or go on there."""
    waiting: list[Line] = []
    for line in lines:
        if waiting and line.text:
            cue = waiting[0].text
            joined = f"{cue} {line.text}" if cue[-1] in ":," else f"{cue} : {line.text}"
            is_letters = key_lines.letters_of(line.text) and not marks.OPTION.fullmatch(line.text)
            if is_letters and len(line.text) < 20:
                line = Line(line.place, joined)
            elif cue[0].islower() or cue[-1] == "," or marks.KEYS_HEADING.match(cue):
                yield from waiting
            else:
                yield Line(line.place, "")
            waiting = []
        is_cut = line.text.endswith(",") and key_lines.key_of(line.text)
        if waiting or is_cut or (len(line.text) < 40 and key_lines.BARE_CUE.fullmatch(line.text)):
            waiting.append(line)
        else:
            yield line
    yield from (line for line in waiting[:1] if line.text[0].islower() or line.text[-1] == ",")


def _split_inline(line: str, first: int) -> list[str]:
    """`Stem (a) one (b) two`. If the line above was such a one, this may go on from `first`."""
    padded = f" {line} "
    for style in _INLINE_STYLES:
        for labels in (LABELS[first:], LABELS[first:].upper()):
            cuts = [0]
            for label in labels:
                cut = padded.find(f" {style.format(label)} ", cuts[-1] + (3 if cuts[1:] else 0))
                if cut < 0:
                    break
                cuts.append(cut)
            # "A. B. cereus" is one option, and "hépatites A. et B. " is no list.
            parts = [padded[a:b].strip() for a, b in zip(cuts, [*cuts[1:], None], strict=True)]
            is_sure = first or style.endswith(")") or parts[0].endswith(("?", ":"))
            if len(parts) > (2 if is_sure else 3) and not key_lines.pairs(line):
                is_key = key_lines.key_of(line) is not None
                return [line] if is_key else [part for part in parts if part]
    return _split_inline(line, 0) if first else [line]
