"""What a stem's own words say: its language, how many answers, true or false, and about what."""

import re
from enum import StrEnum

from potard.exams.question import Question
from potard.text import fold

_FRENCH = re.compile(
    r"\b(?:l[ae]s?|[ld]'|une?|des?|du|est|sont|et|parmi|quel(?:le)?s?|dans|pour|qui|au)\b|[éèàêç]"
)
_ENGLISH = re.compile(r"\b(?:the|of|is|are|and|which|what|to|in|an|that|with|for|by|it)\b")

_ITEM = (
    r"(?:propositions?|affirmations?|reponses?|assertions?|items?|enonces?|informations?"
    r"|statements?|answers?|options?|choices?)"
)
_TRUE = r"(?:exacte?s?|vraie?s?|justes?|correcte?s?|true|right|accurate)"
_FALSE = r"(?:fausses?|faux|inexacte?s?|incorrecte?s?|erronee?s?|false|untrue|wrong|inaccurate)"
_WHICH = r"(?:l[ae]s?quel(?:le)?s?|quel(?:le)?s?|celui|ceux|celles?|une? seule?|which|what)"
_PLURAL_FORMS = (
    r"(?:s|e|es|x|\w?e?nt|ven|ont|sont|l?es|des|ceux|celles|lesquel(?:le)?s|quel(?:le)?s"
    r"|aux|peuvent|doivent|font|seront|are)"
)
# The plural that an exam adds in brackets so as not to give away the number of answers.
_HEDGE = rf" ?\( ?(?:ou )?(?:ne |n['’])?{_PLURAL_FORMS} ?\)"
_ANY_NEGATION = re.compile(r"\b(?:pas|jamais|aucune?|sans|non|not|never|no|cannot|without)\b|n't\b")


class Count(StrEnum):
    """What the wording says of the number of answers."""

    ONE = "one"
    ANY = "any"
    SEVERAL = "several"


# In order: the first that matches decides.
_COUNTS = {
    r"\b(?:all|any|each) that appl|\b(?:select|choose|mark|check|tick) (?:all|two|three|[2-5])\b"
    r"|\bone or more\b|\bmore than one (?:answer|option)|\bwhich (?:two|three)\b": Count.ANY,
    rf"\bune? seule? (?:{_ITEM}|est|n'|ne |de ces|des |d'entre)|\bsauf une?\b|\bwhich one\b"
    rf"|\bl'unique\b|\bla seule {_ITEM}|\b(?:only one|single best) {_ITEM}": Count.ONE,
    rf"{_HEDGE}|\b(?:l[ae]|celle|celui|laquelle|lequel|une?) ou (?:les|ceux|celles|plusieurs)"
    r"|\b(?:la|le|est|celle|celui)/(?:les|sont|celles|ceux)": Count.ANY,
    r"(?<!dans )(?<!pour )(?<!chez )\blesquel(?:le)?s\b|\bquel(?:le)?s (?!que)"
    rf"|\b(?:celles|ceux) qu|\bles {_ITEM} (?:{_TRUE}|{_FALSE})|\bplusieurs {_ITEM}"
    rf"|\bwhich\b[^.?]{{0,80}}\bare (?:not )?(?:{_TRUE}|{_FALSE})"
    r"|\bwhich of (?:these|the following)(?: [\w-]+){0,2} are\b": Count.SEVERAL,
    r"(?<!dans )(?<!pour )(?<!chez )(?<!a )(?<!par )(?<!sur )\b(?:laquelle|lequel)\b"
    r"|\b(?:laquelle|lequel) de|\bquel(?:le)? (?!que)|\b(?:celle|celui) qu|\bcombien\b"
    rf"|\bl(?:a |')(?:bonne {_ITEM}|{_ITEM} (?:{_TRUE}|{_FALSE}))": Count.ONE,
}

_EXCEPT = (
    r"(?:sauf|except|excepte|hormis|a l'exception d[e'])"
    r"(?: ?(?:une?|deux|trois|one|two|for))?(?: seule?)?"
)
_ASKS_FOR_FALSE = re.compile(
    rf"\b(?:est|sont|is|are|{_ITEM}|suivantes?|celles?|ou les)(?:-elles?)? {_FALSE}\b"
    r"(?![- ](?:positi|negati))"
    rf"|\b(?:{_FALSE}|mauvaises?) {_ITEM}\b|\bl'intrus\b"
    rf"|\b(?:{_ITEM}|est|sont) non {_TRUE}\b|\b{_EXCEPT}"
    r"(?=\s*(?:[.:,;?…(]|$|l[ae]s?quel))"
    r"|\bleast likely\b|\b(?:inexact|incorrect|errone)e?s? ?\?"
)
# A negation counts only on the verb whose subject is the option, not in a clause about a patient.
_CLAUSE = r"(?:(?!\b(?:qui|que|chez|lorsqu|quand|si|who|that|when|if|because)\b)[^.?!:]){0,120}?"
_AUXILIARY = r"(?:is|are|was|were|do|does|did|can|could|should|would|will|must|may|has|have)"
_NEGATED_VERB = re.compile(
    rf"(?:\b(?:{_WHICH}|{_ITEM} qui)(?:(?: \w+){{0,4}} qu[ie])?\b{_CLAUSE}"
    # Or the options finish a short sentence: "Le furosémide n'est pas :".
    rf"|^(?=[^.?!:,]{{0,80}}[:…]$){_CLAUSE})"
    r"(?:(?P<ne>\bne |\bn')(?:(?!\w+ant )[\w'-]+ ){1,3}?(?P<pas>pas|jamais)\b"
    rf"|\b{_AUXILIARY}(?P<not> ?not\b|n't\b|(?<=can)'t\b))"
)

_FILLER = (
    rf"(?:{_EXCEPT}|non|parmi|l[ae]s?|l'|ces|ses|des?|d'|une?|seule?s?|seulement|ou|et|qui|est|sont|n'|ne|pas"
    r"|suivante?s?|ci-dessous|entre|elles|toutes?|tous|certaines|plusieurs|bonnes?|mauvaises?"
    r"|(?:indique|coche|donne|cite|precise|releve|(?:re)?trouve|selectionne)[rz]|choisi(?:r|ssez)"
    r"|of|the|these|following|is|are|not|one|all|that|apply|select|choose"
    rf"|{_WHICH}|{_ITEM}|{_TRUE}|{_FALSE})"
)
_RUN = re.compile(rf"(?<![\w'-])(?:{_FILLER}(?:(?<=')|(?![\w-]))[\s,.:;?!]*)+")
_ANCHOR = re.compile(
    rf"\b(?:propositions?|affirmations?|assertions?|statements?|that apply"
    rf"|(?:est|sont|is|are|not|pas|non|{_ITEM}) (?:{_TRUE}|{_FALSE})|{_FALSE} {_ITEM}"
    rf"|(?:bonnes?|mauvaises?) {_ITEM}|{_ITEM} suivantes|l'intrus)\b"
    rf"|\b{_EXCEPT}\s*(?:[.:,;?…]|$)|^l[ae]s?quel(?:le)?s?\s*[?.:]"
)
_ASIDE = re.compile(
    r"(?i)\((?:(?:une?|1|ou|plusieurs|seule|bonnes?|one|only|or|more) )+(?:r[ée]ponses?|answers?)"
    r"(?: (?:exacte|juste|correcte|possible|attendue)s?)?\)"
)
_OPENS_WHAT_FOLLOWS = re.compile(r"(?:\b(?:l[ae]s?|une?|des?|the|qui) |\b[ld]')$")

_DRAWN = r"(?:figure|schema|photo(?:graphie)?|image|graphique|courbe|cliche|dessin|trace)s?"
_PICTURED = r"(?:figure|picture|image|photograph|diagram|graph|x-ray|radiograph)"
_PICTURE = re.compile(
    rf"\[image\]|<img |\bci-contre\b|\b{_DRAWN}(?: \w+){{0,3}} ci-(?:dess?o?us|apres|jointe?)\b"
    # "Parmi les images suivantes" speaks of the options.
    rf"|\b{_DRAWN}(?<!s) suivante?\b|\b(?:voir|cf\.?|sur) (?:la |le |l'|cette |ce )?"
    rf"(?:figure|photo|schema)|\b{_PICTURED}(?: \w+){{0,3}} (?:below|above|shown)"
    rf"|\b(?:following|this|see|attached|shown in|shown in the) {_PICTURED}\b"
)
_HINTS = "ci- figur sch photo imag <img graph courbe clich dessin trac pictur diagr x-ray".split()  # noqa: SIM905


def needs_picture(question: Question) -> bool:
    """Whether the question shows a picture, or speaks of one."""
    text = f"{question.context or ''} {question.stem}".lower()
    # The hints only spare most questions the slower search.
    is_named = any(map(text.__contains__, _HINTS)) and _PICTURE.search(fold(text))
    return bool(is_named) or any("[image]" in option for option in question.options.values())


def is_french(question: Question) -> bool:
    text = " ".join([question.stem, *question.options.values()]).lower()
    return len(_FRENCH.findall(text)) > len(_ENGLISH.findall(text))


def stated_count(stem: str) -> tuple[Count, str] | None:
    """The number of answers that the stem states, and the words that state it."""
    text = fold(stem)
    for pattern, count in _COUNTS.items():
        if match := re.search(pattern, text):
            return count, match[0].strip()
    return None


def negative_cue(stem: str) -> str | None:
    """The words that ask for the false options, if any."""
    text = fold(_without_hedges(stem))
    match = _ASKS_FOR_FALSE.search(text) or _NEGATED_VERB.search(text)
    return match[0].strip() if match else None


def topic(stem: str) -> str:
    """The stem without its instructions and its negation: what a true option is true of."""
    text = _without_hedges(_ASIDE.sub("", stem))
    folded = _fold_in_place(text)
    cuts = []
    for run in _RUN.finditer(folded):
        if _ANCHOR.search(run[0]):
            article = _OPENS_WHAT_FOLLOWS.search(run[0])
            cuts.append((run.start(), run.end() - (len(article[0]) if article else 0)))
    if not _ASKS_FOR_FALSE.search(folded) and (verb := _NEGATED_VERB.search(folded)):
        cuts += [verb.span(name) for name in ("ne", "pas", "not") if verb[name]]
    characters = list(text)
    for start, end in cuts:
        characters[start:end] = " " * (end - start)
    affirmed = re.sub(r"(?i)\bleast(?= likely)", "most", "".join(characters))
    return " ".join(affirmed.split()).strip(" ,;:.…").lstrip("? ")


def _without_hedges(stem: str) -> str:
    return re.sub(_HEDGE, "", " ".join(stem.split()), flags=re.IGNORECASE)


def _fold_in_place(text: str) -> str:
    """Folded with one character for one, so that a match's span is also the original's."""
    return "".join(fold(character)[:1] or " " for character in text)


def negations(text: str) -> int:
    return len(_ANY_NEGATION.findall(fold(text)))
