"""The Haystack pipeline that makes passages of a file: convert, clean, split."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache

from haystack import Document, Pipeline, component
from haystack.components.preprocessors import RecursiveDocumentSplitter
from more_itertools import constrained_batches

from potard.documents.blocks import Section, no_text
from potard.stores.library import Passage

PASSAGE_CHARACTERS = 800
_TITLE_CHARACTERS = 150
_BATCH_CHARACTERS = 1_000_000
# Control characters, soft hyphens, pictures and broken surrogates: none is text that shows.
_INVISIBLE = re.compile("[\x00-\x08\x0b\x0e-\x1f\x7f\xad\u200b\ufeff\ufffc\ud800-\udfff]")


def make_passages(source: str, sections: Iterable[Section]) -> Iterator[Passage]:
    """Stream a file's passages. Haystack's own converters would skip a bad file in silence."""
    found = False
    for batch in constrained_batches(
        sections, _BATCH_CHARACTERS, get_len=lambda s: len(s.text) + 1, strict=False
    ):
        for document in _pipeline().run({"sections": list(batch)})["split"]["documents"]:
            if any(map(str.isalnum, text := document.content.strip())):
                found = True
                yield Passage(source, document.meta["page"], document.meta["title"], text)
    if not found:
        raise no_text(source)


@cache
def _pipeline() -> Pipeline:
    # Haystack's "sentence" separator would download NLTK's data.
    splitter = RecursiveDocumentSplitter(
        split_length=PASSAGE_CHARACTERS,
        split_unit="char",
        separators=["\n\n", ".\n", ". ", "\n", " "],
    )
    pipeline = Pipeline()
    pipeline.add_component("convert", _Converter())
    pipeline.add_component("clean", _Cleaner())
    pipeline.add_component("split", splitter)
    return pipeline.connect("convert", "clean").connect("clean", "split")


@component
class _Converter:
    @component.output_types(documents=list[Document])
    def run(self, sections: list[Section]) -> dict[str, list[Document]]:
        documents = [
            Document(id=str(n), content=s.text, meta={"page": s.page, "title": s.title})
            for n, s in enumerate(sections)
        ]
        return {"documents": documents}


@component
class _Cleaner:
    """Changes nothing that shows, so that evidence can be found again in its file."""

    @component.output_types(documents=list[Document])
    def run(self, documents: list[Document]) -> dict[str, list[Document]]:
        cleaned = []
        for document in documents:
            if (text := _visible(document.content or "")).strip():
                title = _visible(document.meta["title"])[:_TITLE_CHARACTERS]
                cleaned.append(
                    replace(document, content=text, meta=document.meta | {"title": title})
                )
        return {"documents": cleaned}


def _visible(text: str) -> str:
    return unicodedata.normalize("NFC", _INVISIBLE.sub("", text))
