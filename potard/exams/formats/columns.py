"""What each column of a table, or each field of a record, is for. Names are French or English."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from potard.exams.formats.entry import Entry, Item, marked, reordered
from potard.exams.formats.keys import is_blank, is_ticked
from potard.exams.question import LABELS, Skipped
from potard.text import fold

# Against a name without case, accents, spaces or punctuation. An earlier pattern wins.
# No field that follows from the key has a role: FrenchMedMCQA's `type`, MediQAl's `task`.
_ROLES = {
    "id": ["id", "qid|questionid|idquestion|identifiant|ref(erence)?", "no?|num(ero|ber)?"],
    "stem": [
        "stem|enonce|intitule|q(uestion)?text|(texte|enonce|intitule)(dela)?question",
        "questions?|content(verbatim)?|front|recto",
        "libelle|texte?|prompt",
        "qcm",
    ],
    "context": ["contexte?|clinicalcase|casclinique|vignette", "case?|dossier|passage"],
    "key": [
        r"key|cle|answer(idx|index|key)|cop|ra|corrige|correctes?"
        r"|(correct|right)(answer|option|choice|index|letter)s*|bonnes*reponses*"
        r"|(reponse|proposition|item)s*(correcte|exacte|juste|vraie?|attendue)s*",
        "answers?|ans|reponses*|rep|correct|solutions?",
        r"correct\w*|answerletter|vraie?s?|resultat|label|target|gold",
    ],
    "picture": ["picture|image(url)?|figure|illustration|photo|attachment(link)?"],
    "single": ["single"],
    "listed": ["options|choices|choix|propositions", "answers|reponses"],
}
_OPTION_WORDS = ["option", "choice", "choix", "proposition", "prop", "item", "alternative", "op"]
_OPTION_WORDS += ["opt", "", "q", "answers", "answer", "reponse", "rep", "r"]
_TICK_WORDS = ["correct", "vrai", "juste", "key", "answer", "reponse"]
_OF_AN_OPTION = re.compile(rf"({'|'.join(_OPTION_WORDS + _TICK_WORDS)})([a-z]|\d\d?)")
_WRONG = re.compile(
    r"(distracto?e?u?r|(incorrect|wrong)(answer)?|mauvaisereponse|reponse(fausse|incorrecte))s?\d*"
)
# The fields by which MedMCQA and MedQA are known. By their rules, one option is right.
_ONE_ANSWER = {"opa", "metainfo"}


@dataclass(frozen=True)
class Columns:
    """Positions in a row."""

    roles: dict[str, int]
    options: dict[str, int]
    ticks: dict[str, int]
    wrong: list[int]
    """Of the wrong options, where the key's column holds the right one."""
    count_from: int | None = None
    single: bool | None = None

    @property
    def has_options(self) -> bool:
        return bool(self.options or self.wrong or "listed" in self.roles)

    def item(self, place: str, row: Sequence[Any]) -> Item:
        def at(position: int) -> Any:
            return row[position] if position < len(row) and row[position] != "" else None

        values = {role: at(position) for role, position in self.roles.items()}
        key = values.get("key")
        single = values.get("single")
        fields = {name: values.get(name) for name in ("id", "stem", "context")}
        fields["single"] = self.single if single is None else is_ticked(single)
        fields["picture"] = is_ticked(values.get("picture")) is not False
        if wrong := [str(text) for n in self.wrong for text in _split(at(n))]:
            right = [(str(text), True) for text in _split(key)]
            return marked(place, fields, reordered(right + [(text, False) for text in wrong]))
        options: Any = {k: at(n) for k, n in self.options.items() if not is_blank(at(n))}
        if self.ticks and key is None:
            key = [label for label, n in self.ticks.items() if is_ticked(at(n))]
        if not (options := options or values.get("listed")):
            text = fields["stem"] or next((cell for cell in row if cell), "")
            return Skipped.of(place, "no options", str(text))
        return _with_listed(Entry(place, fields, key, self.count_from), options)


@lru_cache(maxsize=64)
def columns_of(header: tuple[str, ...]) -> Columns:
    names = [re.sub(r"(?<=.)\([^()]{2,}\)|[\W_]", "", fold(name[:100])) for name in header]
    families: dict[str, dict[str, int]] = defaultdict(dict)
    for position, name in enumerate(names):
        match = _OF_AN_OPTION.fullmatch(name)
        # "answers" is not option S, nor "N°" option N, unless the letters run up to there.
        if match and (name[-1] not in "nqsp" or name[:-1] + chr(ord(name[-1]) - 1) in names):
            families[match[1]].setdefault(match[2], position)
    word = next((word for word in _OPTION_WORDS if _are_labels(word, families[word])), None)
    options = {} if word is None else families.pop(word)
    ticks = next((families[w] for w in _TICK_WORDS if families[w].keys() == options.keys()), {})
    roles = {}
    for role, patterns in _ROLES.items():
        free = [n for n in range(len(names)) if n not in options.values()]
        found = [n for pattern in patterns for n in free if re.fullmatch(pattern, names[n])]
        if found:
            roles[role] = found[0]
    if "listed" in roles and options:
        del roles["listed"]
    elif "key" in roles and roles["key"] == roles.get("listed"):
        del roles["key"]
    first = min(map(int, options)) if options and all(map(str.isdigit, options)) else None
    return Columns(
        roles,
        _lettered(options),
        _lettered(ticks),
        wrong=[n for n, name in enumerate(names) if _WRONG.fullmatch(name)],
        count_from=first,
        single=bool(_ONE_ANSWER.intersection(names)) or None,
    )


def _are_labels(word: str, labels: dict[str, int]) -> bool:
    # "Question, 1, 2, 3" heads a grid of keys.
    return len(labels) > 1 and (word != "" or not any(map(str.isdigit, labels)))


def _lettered(by_label: dict[str, Any]) -> dict[str, Any]:
    if not all(map(str.isdecimal, by_label)):
        return by_label
    # Past Z the labels stay numbers, for the question to refuse.
    labels = [*LABELS, *map(str, range(len(by_label)))]
    numbers = sorted(by_label, key=lambda number: (len(number), number))
    return {label: by_label[number] for label, number in zip(labels, numbers, strict=False)}


def _split(cell: Any) -> list[Any]:
    """Several options in one field."""
    if cell is None or isinstance(cell, list):
        return cell or []
    return [part for part in re.split(r"\n" if "\n" in str(cell) else r"\|", str(cell)) if part]


def _with_listed(entry: Entry, options: Any) -> Entry:
    """Options by label, or in a list: of texts, or of objects that may say which are right."""
    if isinstance(options, dict):
        if all(map(str.isdecimal, options)):
            entry.count_from = int("0" not in options)
        entry.fields["options"] = _lettered(options)
        return entry
    options = _split(options)
    if all(isinstance(option, dict) for option in options):
        ticks = [o.get("correct", o.get("isCorrect", o.get("is_correct"))) for o in options]
        entry.key = [bool(tick) for tick in ticks] if any(ticks) else entry.key
        options = [option.get("text", option.get("texte")) for option in options]
    prefixes = [
        re.match(rf"(?i)\s*\(?{k}[.)]\s", str(o)) for k, o in zip(LABELS, options, strict=False)
    ]
    if all(prefixes) and len(options) == len(prefixes):
        options = [str(o)[p.end() :] for o, p in zip(options, prefixes, strict=True) if p]
    entry.fields["options"] = options
    return entry
