"""More training data: a language model rewrites items, and three classifiers vote on each."""

import random
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Generic

from potard.config import Kind
from potard.documents.packed import read_bytes
from potard.errors import PotardError
from potard.exams.formats.structured import write_jsonl
from potard.exams.identity import REWRITE_OF, bare
from potard.exams.question import Exam, Question
from potard.files import write_atomically
from potard.progress import tracked_batches
from potard.stores.cache import Cache
from potard.terms import terms
from potard.tools.classifier.classifier import Classifier
from potard.tools.hub import locate
from potard.tools.language.recorded import Request
from potard.tools.placement import Placement, choose_device
from potard.tools.question_type import detect
from potard.training.finetune.classifiers import Example, outcomes
from potard.training.finetune.ddi_corpus import Sentence, write_corpus
from potard.training.finetune.interactions import pair_examples, read_sentences, train_ddi
from potard.training.finetune.job import Item, Job, Task
from potard.training.finetune.judges import train_types, type_example
from potard.training.finetune.questions import KeyedItem, read_keyed

VOTERS = 3
_BATCH = 10
_REPLY_TOKENS = 96
_LONGEST_TEXT = 240


@dataclass(frozen=True)
class _Material(Generic[Item]):
    """What differs between interaction sentences and exam questions."""

    voter: Kind
    """The kind whose recipe the voters follow."""
    train: Callable[[Job, list[Item], list[Item], str], Path]
    values: Callable[[Item], dict[str, Any] | None]
    """For the prompt, if the item can be rewritten."""
    rebuild: Callable[[Item, str], Item | None]
    """The item with a new text, if that retains its entities."""
    examples: Callable[[Item], list[Example]]
    write: Callable[[list[Item], Path], None]


def _augment(job: Job, training: list[Any], validation: list[Any]) -> None:
    if len(forms := {type(item) for item in training + validation}) > 1:
        raise PotardError("Augment exams and interaction sentences apart.")
    material: _Material[Any] = _SENTENCES if Sentence in forms else _QUESTIONS
    usable = [(item, values) for item in training if (values := material.values(item))]
    drawn = random.Random(job.recipe.seed).sample(usable, min(len(usable), job.recipe.samples))
    replies = _rewrites(job, [values for _, values in drawn])
    changed = [
        (item, reply)
        for (item, values), reply in zip(drawn, replies, strict=True)
        if bare(reply) != bare(values["text"])
    ]
    retaining = [new for item, reply in changed if (new := material.rebuild(item, reply))]
    voters = [_voter(job, material, training, validation, n) for n in range(VOTERS) if retaining]
    kept = [item for item in retaining if 2 * _votes(job, voters, material.examples(item)) > VOTERS]
    counts: dict[str, list[Any]] = {
        "rewritten": drawn,
        "changed": changed,
        "with their entities": retaining,
        "kept": kept,
    }
    job.counts.update({name: len(items) for name, items in counts.items()})
    material.write(kept, job.output)


def _rewrites(job: Job, asked: Sequence[dict[str, Any]]) -> Iterator[str]:
    template = job.tools.prompts["training/augment"]
    for batch in tracked_batches(job.progress, "Rewriting", asked, _BATCH):
        requests = [Request(template, values) for values in batch]
        yield from job.tools.model.generate(requests, _REPLY_TOKENS, one_line=True)


def _voter(
    job: Job, material: _Material[Item], training: list[Item], validation: list[Item], number: int
) -> Classifier:
    settings = job.tools.settings
    recipe = settings.training[material.voter].model_copy(update={"seed": job.recipe.seed + number})
    folder = material.train(
        replace(job, recipe=recipe), training, validation, f"voter-{number + 1}"
    )
    return Classifier(Placement(locate(str(folder)), choose_device(settings.device)), Cache())


def _votes(job: Job, voters: Sequence[Classifier], examples: list[Example]) -> int:
    """How many voters give the rewrite all the labels of its original."""
    results = (outcomes(job, voter, examples) for voter in voters)
    return sum(predicted == expected for predicted, expected in results)


def _names(sentence: Sentence) -> list[str]:
    return [sentence.text[start:end] for start, end in sentence.mentions]


def _sentence_values(sentence: Sentence) -> dict[str, Any] | None:
    # A drug that is named twice could not be told apart in the rewrite.
    if (
        not sentence.relations
        or len(sentence.text) > _LONGEST_TEXT
        or not rewritten_sentence(sentence, sentence.text)
    ):
        return None
    return {"material": "sentence", "text": sentence.text, "entities": _names(sentence)}


def rewritten_sentence(sentence: Sentence, text: str) -> Sentence | None:
    patterns = (rf"(?i)(?<!\w){re.escape(name)}(?!\w)" for name in _names(sentence))
    found = [[match.span() for match in re.finditer(pattern, text)] for pattern in patterns]
    spans = [own[0] for own in found if len(own) == 1]
    if len(set(spans)) < len(found) or not text.isprintable():
        return None
    ranks = [sorted(spans).index(span) for span in spans]
    relations = [
        (min(ranks[a], ranks[b]), max(ranks[a], ranks[b]), kind)
        for a, b, kind in sentence.relations
    ]
    return Sentence(sentence.group, text, sorted(spans), relations)


def _question_values(item: KeyedItem) -> dict[str, Any] | None:
    stem = item.question.stem
    topic = detect(item.question).topic
    entities = [word for word in re.findall(r"[\w-]+", topic) if _is_entity(word)]
    is_short = len(stem) <= _LONGEST_TEXT
    return (
        {"material": "question", "text": stem, "entities": entities}
        if is_short and entities
        else None
    )


def _is_entity(word: str) -> bool:
    """Long words, numbers and acronyms carry a stem's subject."""
    return bool(terms(word)) and (len(word) > 7 or word.isupper() or any(map(str.isdigit, word)))


def rewritten_question(item: KeyedItem, text: str) -> KeyedItem | None:
    entities = " ".join((_question_values(item) or {}).get("entities", ()))
    if not text or not set(terms(entities)) <= set(terms(text)):
        return None
    question = Question.model_validate(
        dict(item.question) | {"id": REWRITE_OF + item.group, "stem": text}
    )
    # Its key holds only if it still asks for the same kind of options.
    is_alike = detect(question).type.negative == detect(item.question).type.negative
    return KeyedItem(question=question, key=item.key) if is_alike else None


def _write_questions(items: list[KeyedItem], folder: Path) -> None:
    questions = {item.question.id: item.question for item in items}
    keys = {item.question.id: frozenset(item.key) for item in items}
    write_atomically(
        folder / "rewrites.jsonl", "".join(write_jsonl(Exam("", tuple(questions.values()), keys)))
    )


def _read(job: Job, path: Path) -> Sequence[Any]:
    is_corpus = path.is_dir() or b"<sentence" in read_bytes(path)[:2000]
    return read_sentences(job, path) if is_corpus else read_keyed(job, path)


def _setup(job: Job) -> object:
    tools = job.tools
    voters = [tools.settings.training[material.voter] for material in (_SENTENCES, _QUESTIONS)]
    return [tools.model.model.revision, tools.prompts.revision_of("training"), voters]


_SENTENCES = _Material(
    "ddi",
    train_ddi,
    _sentence_values,
    rewritten_sentence,
    pair_examples,
    lambda sentences, folder: write_atomically(folder / "rewrites.xml", write_corpus(sentences)),
)
_QUESTIONS = _Material(
    "types",
    train_types,
    _question_values,
    rewritten_question,
    lambda item: [type_example(item)],
    _write_questions,
)
AUGMENT = Task(_read, _augment, lambda *_: {}, depends_on=_setup)
