"""Questions as people paste them: a stem, lettered options, and perhaps a key."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import takewhile

from potard.errors import PotardError
from potard.exams.formats.entry import Entry
from potard.exams.question import LABELS, MAX_CHARACTERS
from potard.text import tidy

_OPTION = re.compile(
    r"(?:[-*•□☐] ?)?(?:\*\*)?[(\[]?([a-z])"
    r"(?: ?[)\]]|\.(?![a-z]\.)| ?[-–—:/](?= |$))(?:\*\*)? ?(.*)",
    re.IGNORECASE,
)
_NUMBER = re.compile(
    r"[#* ]*(?:(?:qcm|qcs|qcu|qrm|question|q) ?(?:n ?[°o] ?)?\d+\b[ .):–—-]*"
    r"|\d{1,4} ?(?:[.)/](?!\d)|[–—-](?= |$|(?-i:[A-ZÉ][a-z'])))[ -]*)(?:\*\* ?)?",
    re.IGNORECASE,
)
_CUE = (
    r"[*_>→ ]*(?:(?:la|les|the) )?(?:(?:bonnes?|correct) )?"
    r"(?:r[ée]ponses?|r[ée]p\.?|answers?|corrig[ée]|correction|key"
    r"|(?:solution|ans|correct|(?<=correct )options?)(?= ?:))(?:\(s\))?"
    r"(?: (?:exacte|juste|correcte|vraie|attendue)(?:s|\(s\))?)?(?: (?:est|sont|is|are))?"
)
_KEY = re.compile(
    _CUE + r"[*:= (]+(?-i:((?:[A-Z]+|[a-z]|(?=[a-e]{2})a?b?c?d?e?)\b"
    # A further letter is not one that opens a comment: "B) A loop diuretic", "B - C. difficile".
    r"(?:(?:[ ,;|+/&()-]|et |and )+[A-Za-z](?![\w'’])(?!\.? (?!et |and )[a-zé]\w))*)"
    # A lower-case key ends its clause: "answer a call" is no key.
    r"(?:(?<=[A-Z])(?!['’])|[*_ )]*(?:$|[.(:–—-])))",
    re.IGNORECASE,
)
_BARE_CUE = re.compile(_CUE + r"[* ]*:[* ]*", re.IGNORECASE)
_FOOTER = re.compile(
    r"[-– ]*(?:page \d+(?: ?(?:/|sur|of) ?\d+)?|\d+ (?:sur|of) \d+)[-– ]*|[-_=*]{3,}|- \d+ -",
    re.IGNORECASE,
)
_COMMENT = re.compile(
    r"[*_> ]*(?:explication|explanation|justification|commentaire|correction)s?[* ]*:",
    re.IGNORECASE,
)
_INLINE_STYLES = ("({})", "{})", "{}.", "{} -")


@dataclass
class _Draft:
    line: int
    stem: list[str]
    options: list[list[str]] = field(default_factory=list)
    key: str | None = None


def entries(text: str, source: str) -> Iterator[Entry]:
    for draft in _drafts(_lines(text, source), source):
        context, stem = _split_stem(draft.stem)
        options = {
            label: " ".join(lines) for label, lines in zip(LABELS, draft.options, strict=False)
        }
        fields = {"stem": stem, "options": options, "context": context}
        yield Entry(f"{source}, line {draft.line}", fields, draft.key)


def _drafts(lines: Iterator[tuple[int, str]], source: str) -> Iterator[_Draft]:
    """Text that follows an option is held until the next line shows whose it is."""
    draft: _Draft | None = None
    held: list[str] = []
    for number, line in lines:
        option = _OPTION.fullmatch(line)
        rank = LABELS.find(option[1].lower()) if option else None
        is_open = draft is not None and draft.key is None
        if draft and is_open and (key := _KEY.match(line)):
            draft.options[-1] += _wrapped(held)
            draft.key, held = key[1], []
        elif draft and is_open and option and rank == len(draft.options):
            draft.options[-1] += filter(None, held)
            draft.options.append([option[2]])
            held = []
        elif option and rank == 0 and (stem := _next_stem(draft, held)) is not None:
            if draft:
                yield draft
            draft, held = _Draft(number, stem, [[option[2]]]), []
        elif draft and is_open and option and _is_out_of_order(line, rank, draft):
            raise PotardError(
                f"{source}, line {number}: option {option[1].upper()} follows option "
                f"{LABELS[len(draft.options) - 1].upper()}. Is an option or a stem missing?"
            )
        else:
            held.append(line)
    if draft:
        if draft.key is None:
            draft.options[-1] += _wrapped(held)
        yield draft


def _is_out_of_order(line: str, rank: int | None, draft: _Draft) -> bool:
    # A wrapped line may begin with "S. aureus" or "E. coli".
    is_species = re.match(r"[A-Z]\. [a-z]", line) is not None
    return not is_species and rank is not None and rank <= len(draft.options) + 2


def _wrapped(held: list[str]) -> list[str]:
    """The held lines that continue the last option: up to a blank, a number or a comment."""
    return list(
        takewhile(lambda line: line and not (_NUMBER.match(line) or _COMMENT.match(line)), held)
    )


def _next_stem(draft: _Draft | None, held: list[str]) -> list[str] | None:
    """The stem before an option A, or None if that "A." only comments on the last question."""
    if draft is None:
        return [line for line in held if line]
    tail = _wrapped(held)
    if not any(held[len(tail) :]):
        # Nothing separates the two questions: a stem begins with a capital, a wrapped line doesn't.
        tail = held[: next((n for n, line in enumerate(held) if line[:1].isupper()), len(held))]
    rest = held[len(tail) :]
    if rest and _COMMENT.match(rest[0]):
        rest = rest[1 + len(_wrapped(rest[1:])) :]
    stem = [line for line in rest if line]
    if draft.key is None:
        draft.options[-1] += filter(None, tail)
    while stem and (_COMMENT.match(stem[0]) or (draft.key and _OPTION.fullmatch(stem[0]))):
        del stem[0]
    return stem or None


def _split_stem(lines: list[str]) -> tuple[str | None, str]:
    """Take off the question's number. Sentences above it are its context; a title is not."""
    numbered = [n for n, line in enumerate(lines) if _NUMBER.match(line)]
    # Two or more numbered lines that count up from 1 are statements within the stem.
    first_statement = next(
        (n for n in reversed(numbered[:-1]) if re.match(r"1\D", lines[n]) and n > 0), len(lines)
    )
    start = next((n for n in numbered if n < first_statement), None)
    if start is None:
        return None, "\n".join(lines)
    above = lines[:start]
    context = "\n".join(above) if any(line.endswith(".") for line in above) else None
    stem = [_NUMBER.sub("", lines[start], count=1).removesuffix("**"), *lines[start + 1 :]]
    return context, "\n".join(stem)


def _lines(text: str, source: str) -> Iterator[tuple[int, str]]:
    cue = ""
    for number, raw in enumerate(text.splitlines(), 1):
        if len(raw) > 2 * MAX_CHARACTERS:
            raise PotardError(f"{source}, line {number}: over {2 * MAX_CHARACTERS} characters.")
        line = tidy(raw)
        if cue and not _OPTION.fullmatch(line) and _KEY.match(f"{cue} {line}"):
            line = f"{cue} {line}"
        cue = line if _BARE_CUE.fullmatch(line) else cue * (not line)
        if cue and line:
            yield number, ""
        elif not _FOOTER.fullmatch(line):
            yield from ((number, part) for part in _split_inline(line))


def _split_inline(line: str) -> list[str]:
    """Put each option of `Stem (a) one (b) two` on a line of its own."""
    for style in _INLINE_STYLES:
        for labels in (LABELS, LABELS.upper()):
            padded, cuts = f" {line} ", [0]
            for label in labels:
                cut = padded.find(f" {style.format(label)} ", cuts[-1] + (3 if cuts[1:] else 0))
                if cut < 0:
                    break
                cuts.append(cut)
            # "A. B. cereus" is one option, and "hépatites A. et B. " is no list.
            parts = [padded[a:b].strip() for a, b in zip(cuts, [*cuts[1:], None], strict=True)]
            is_list = len(parts) > 3 or (len(parts) == 3 and style.endswith(")"))
            if is_list or (len(parts) == 3 and parts[0].endswith(("?", ":"))):
                return [part for part in (*parts[:-1], *_split_key(parts[-1])) if part]
    return [line]


def _split_key(option: str) -> tuple[str, str]:
    """The last option of a line, and the key that may follow it."""
    key = next((k for k in _KEY.finditer(option) if k[0].startswith(" ") and ":" in k[0]), None)
    return (option[: key.start()], option[key.start() :].strip()) if key else (option, "")
