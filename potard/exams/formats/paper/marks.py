"""What each kind of line in a paper looks like."""

import re

OPTION = re.compile(
    r"(?:[-*•+] ?)?[(\[]?(?P<label>[A-Za-z])"
    r"(?P<style> ?[)\]]|\.(?![A-Za-z]\.)(?:-(?= ))?| ?[-–—:/](?: |$)|(?<=[A-H])-(?=[A-ZÉ][a-z']))"
    r" ?(?P<text>.*)"
)
NUMBER = re.compile(
    r"[#* ]{0,8}(?:(?P<word>qcm|qcs|qcu|qrm|qru|question|q)[ .]?(?:n ?[°o] ?)?(?P<named>\d{1,6})\b"
    r"(?! (?:à|to|et|and) \d|-\d)[ .):–—-]*"
    # Not a wrapped figure: "2.5 mg", "47/mn", "5-FU".
    r"|(?P<bare>\d{1,6}) ?(?:°?[.)](?!\d)|[/–—-](?= |$|(?-i:[A-ZÉ][a-z'])))[ -]*)",
    re.IGNORECASE,
)
COMMENT = re.compile(
    r"\W{0,6}(?:explication|explanation|justification|commentaire|correction|corrigé commenté"
    r"|feedback|source|réponses? fausses?)s?[* ]*[:.]",
    re.IGNORECASE,
)
_KEYS_HEADING = (
    r"[#* ]*(?:grille (?:de |des )?)?"
    r"(?:corrig[ée]s?|corrections?|r[ée]ponses|answers|answer key|keys?|solutions)\b[^?]{0,60}$"
)
KEYS_HEADING = re.compile(rf"(?![a-z])(?i:{_KEYS_HEADING})")
CASE_HEADING = re.compile(
    r"(?![a-z])(?i:[#* ]*(?:(?:cas|dossier|vignette|situation) (?:clinique|progressif|biologique)s?"
    r"|(?:clinical |case )(?:case|study|vignette)|[ée]nonc[ée] commun"
    r"|(?:cas|case|dossier|dp|vignette)(?= ?(?:n ?[°o] ?)?\d| ?:))"
    r" ?(?:(?:n ?[°o] ?)?\d+\b)?(?: ?\([^()]*\))?(?:$| ?[:.–—-] ?))"
)
PART_HEADING = re.compile(
    r"#|(?![a-z])(?i:partie|part|section|chapitre|chapter|s[ée]rie|module) (?:\d|[IVX]+\b|[A-Z]\b)"
    r"|(?i:(?:questions?|qcm) (?:isol|ind[ée]p))"
)
PATIENT = re.compile(
    r"(?:Une?|An?) (?:\S+ ){0,3}(?:homme|femme|patiente?|malade|enfant|nourrisson|garçon|fille|man"
    r"|woman|child|boy|girl)\b|(?:M\.|Mme|Mr|Mrs|Monsieur|Madame|Vous) "
)
RANGE = re.compile(
    r"(?i)\b(?:questions?|qcms?) (?:n ?[°o]s? ?)?(\d{1,6})"
    r"(?:(?:,| à| a| to| through| et| and| ?[-–]) ?(\d{1,6}))+"
)


def number(line: str) -> int | None:
    match = NUMBER.match(line)
    return int(match["named"] or match["bare"]) if match else None


def opens_part(line: str) -> bool:
    """Whether a line opens a part of the paper, and so does not continue an option."""
    headings = (PART_HEADING, CASE_HEADING, KEYS_HEADING)
    return any(heading.match(line) for heading in headings) or RANGE.search(line) is not None
