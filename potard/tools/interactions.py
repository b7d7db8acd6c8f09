"""Finding drugs in a sentence, and what it says of each pair."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path

from more_itertools import chunked

from potard.records import Interaction
from potard.text import fold
from potard.tools.classifier.classifier import Classifier, likeliest
from potard.tools.classifier.reading import Reading
from potard.tools.indexing.readers import read_sections
from potard.tools.sentences import split_sentences

Span = tuple[int, int]
Finder = Callable[[Sequence[str]], list[list[Span]]]
"""Gives each sentence's drug mentions, in order."""

NONE = "none"
KINDS = (NONE, "mechanism", "effect", "advise", "int")
TAGS = ("outside", "begins", "continues")

_WORD = re.compile(r"[^\W_]+|\S")
_CHUNK = 64


def pair_readings(sentence: str, mentions: Sequence[Span]) -> list[Reading]:
    """One reading for each mention but the last, with a mark at every later one.

    That is one pass a drug, and not one a pair. Names are hidden, so that the classifier learns
    what a sentence says, and not which drugs are known to interact.
    """
    readings = []
    for subject in range(len(mentions) - 1):
        text, marks, cursor = "", [], 0
        name = _name(sentence, mentions[subject])
        for number, (start, end) in enumerate(mentions):
            text += sentence[cursor:start]
            if number > subject:
                marks.append(len(text))
            is_same = _name(sentence, (start, end)) == name
            text += "$ aspirin $" if number == subject else "aspirin" if is_same else "drug"
            if sentence[end : end + 1].isalnum():
                text += " "
            cursor = max(cursor, end)
        readings.append(Reading(text + sentence[cursor:], marks=tuple(marks)))
    return readings


def word_spans(sentence: str) -> list[Span]:
    return [word.span() for word in _WORD.finditer(sentence)]


def word_reading(sentence: str) -> Reading:
    return Reading(sentence, marks=tuple(start for start, _ in word_spans(sentence)))


def tagged(tagger: Classifier, sentences: Sequence[str]) -> list[list[Span]]:
    found = []
    for sentence, tags in zip(
        sentences, tagger.label([*map(word_reading, sentences)]), strict=True
    ):
        mentions: list[Span] = []
        previous = TAGS[0]
        for (start, end), tag in zip(word_spans(sentence), map(likeliest, tags), strict=True):
            if tag != TAGS[0]:
                goes_on = tag == TAGS[2] and previous != TAGS[0]
                mentions.append((mentions.pop()[0] if goes_on else start, end))
            previous = tag
        found.append(mentions)
    return found


def listed(names: Iterable[str]) -> Finder:
    """Finds the longest of these names, in any case and with or without accents."""
    known = {tuple(_WORD.findall(fold(name))) for name in names}
    longest = max(map(len, known), default=0)

    def find(sentence: str) -> Iterator[Span]:
        spans = word_spans(sentence)
        start = 0
        words = [_name(sentence, span) for span in spans]
        while start < len(words):
            sizes = range(min(longest, len(words) - start), 0, -1)
            if size := next((n for n in sizes if tuple(words[start : start + n]) in known), 0):
                yield spans[start][0], spans[start + size - 1][1]
            start += size or 1

    return lambda sentences: [list(find(sentence)) for sentence in sentences]


def interactions_in(path: Path, find: Finder, classifier: Classifier) -> Iterator[Interaction]:
    placed = ((text, s.page) for s in read_sections(path) for text in split_sentences(s.text))
    for chunk in chunked(placed, _CHUNK):
        sentences = [text for text, _ in chunk]
        for (sentence, page), mentions in zip(chunk, find(sentences), strict=True):
            for first, kind, second, chance in _stated(sentence, mentions, classifier):
                yield Interaction(
                    first=first,
                    kind=kind,
                    second=second,
                    chance=round(chance, 3),
                    sentence=sentence,
                    file=str(path.resolve()),
                    page=page,
                )


def _stated(
    sentence: str, mentions: Sequence[Span], classifier: Classifier
) -> Iterator[tuple[str, str, str, float]]:
    names = [" ".join(sentence[start:end].split()) for start, end in mentions]
    for subject, row in enumerate(classifier.label(pair_readings(sentence, mentions))):
        for other, chances in zip(names[subject + 1 :], row, strict=True):
            if (kind := likeliest(chances)) != NONE and fold(names[subject]) != fold(other):
                yield names[subject], kind, other, chances[kind]


def _name(sentence: str, span: Span) -> str:
    return fold(sentence[slice(*span)])
