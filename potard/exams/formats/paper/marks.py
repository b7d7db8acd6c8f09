"""What each kind of line in a paper looks like."""

import re

OPTION = re.compile(
    r"(?:[-*•□☐] ?)?[(\[]?([a-z])(?: ?[)\]]|\.(?![a-z]\.)(?:-(?= ))?| ?[-–—:/](?= |$)) ?(.*)",
    re.IGNORECASE,
)
NUMBER = re.compile(
    r"[#* ]*(?:(?P<word>qcm|qcs|qcu|qrm|qru|question|q)[ .]?(?:n ?[°o] ?)?(?P<named>\d{1,6})\b"
    r"(?! (?:à|to|et|and) \d|-\d)[ .):–—-]*"
    r"|(?P<bare>\d{1,6}) ?(?:°?[.)/](?!\d)|[–—-](?= |$|(?-i:[A-ZÉ][a-z'])))[ -]*)",
    re.IGNORECASE,
)
CUE = (
    r"[*_>→✅ ]*(?:(?:la|les|the) )?(?:(?:bonne(?:s|\(s\))?|correct) )?"
    r"(?:r[ée]ponses?|r[ée]p\.?|answers?|corrig[ée]|correction|key"
    r"|(?:solution|ans|correct|(?<=correct )options?)(?= ?:))(?:\(s\))?"
    r"(?: (?:exacte|juste|correcte|vraie|attendue)(?:s|\(s\))?)?(?: (?:est|sont|is|are))?"
)
LETTERS = (
    r"(?-i:(?:(?!Q[CR][MSU])[A-Z]+|[a-z]|(?=[a-e]{2})a?b?c?d?e?)\b"
    # A further letter is not one that opens a comment: "B) A loop diuretic", "B - C. difficile".
    r"(?:(?:[ ,;|+/&()-]|et |and )+[A-Za-z](?![\w'’])(?!\.? (?!et |and )[a-zé]\w))*)"
)
KEY = re.compile(
    rf"{CUE}[*:= (]+({LETTERS})"
    # A lower-case key ends its clause: "answer a call" is no key.
    r"(?-i:(?<=[A-Z])(?!['’])|[*_ )]*(?:$|[.(:–—-]))",
    re.IGNORECASE,
)
BARE_CUE = re.compile(CUE + r"[* ]*:[* ]*", re.IGNORECASE)
COMMENT = re.compile(
    r"[*_> ]*(?:explication|explanation|justification|commentaire|correction|feedback)s?[* ]*:",
    re.IGNORECASE,
)
VERDICT = re.compile(
    r"(?i)(?:(vraie?|true|exacte?|juste)|fau(?:x|sse)|false|inexacte?) ?(?:$|[:.,(–—-])"
)
KEYS_HEADING = re.compile(
    r"[#* ]*(?:grille (?:de |des )?)?"
    r"(?:corrig[ée]s?|corrections?|r[ée]ponses|answers|answer key|keys?|solutions)\b[^?]{0,60}",
    re.IGNORECASE,
)
CASE_HEADING = re.compile(
    r"[#* ]*(?:(?:cas|dossier|vignette|situation) (?:clinique|progressif|biologique)s?"
    r"|(?:clinical |case )(?:case|study|vignette)|[ée]nonc[ée] commun"
    r"|(?:cas|case|dossier|dp|vignette)(?= ?(?:n ?[°o] ?)?\d| ?:))"
    r" ?(?:(?:n ?[°o] ?)?\d+\b)?(?: ?\([^()]*\))?(?:$| ?[:.–—-] ?)",
    re.IGNORECASE,
)
PART_HEADING = re.compile(
    r"#|(?i:partie|part|section|chapitre|chapter|s[ée]rie|module) (?:\d|[IVX]+\b|[A-Z]\b)"
    r"|(?i:(?:questions?|qcm) (?:isol|ind[ée]p))"
)
RANGE = re.compile(
    r"(?i)\b(?:questions?|qcms?|items?) (?:n ?[°o]s? ?)?(\d{1,6})"
    r"(?:(?:,| à| a| to| through| et| and| ?[-–]) ?(\d{1,6}))+"
)
_PAIR = re.compile(
    r"[\s|,;#*•-]*(?:(?i:qcm|qcs|question|q)[ .]?(?i:n ?[°o] ?)?)?(\d{1,6})[\s.):;,=|→–—-]*"
    r"((?:[A-H]{1,8}|(?=[a-h])a?b?c?d?e?f?g?h?)(?:(?:[ ,;|+/&-]{1,3}| et | and )[A-Ha-h]\b)*)"
    r"(?![^\W\d])[.|\s]*"
)


def pairs(line: str) -> list[tuple[int, str]]:
    """The numbers and letters of a line that holds nothing else: "1:B 2:A,C"."""
    found, position = [], 0
    while position < len(line) and (pair := _PAIR.match(line, position)):
        found.append((int(pair[1]), pair[2]))
        position = pair.end()
    return [] if line[position:].strip(" ;,") else found


def number(line: str) -> int | None:
    match = NUMBER.match(line)
    return int(match["named"] or match["bare"]) if match else None


def opens_part(line: str) -> bool:
    """Whether a line opens a part of the paper, and so does not continue an option."""
    return bool(
        PART_HEADING.match(line)
        or CASE_HEADING.match(line)
        or KEYS_HEADING.fullmatch(line)
        or RANGE.search(line)
    )
