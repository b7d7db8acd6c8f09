"""Haystack's stock pipeline into Chroma: `python -m benchmarks.stock_pipeline FILE FOLDER`."""

import json
import sys
from pathlib import Path

from potard.config import Settings  # First: importing Potard turns the libraries' telemetry off.

# isort: split
from haystack import Document, Pipeline
from haystack.components.preprocessors import DocumentCleaner, DocumentSplitter
from haystack.components.writers import DocumentWriter
from haystack_integrations.components.embedders.sentence_transformers import (
    SentenceTransformersDocumentEmbedder,
)
from haystack_integrations.document_stores.chroma import ChromaDocumentStore

EMBEDDER = Settings(preset="small").embedder


def open_store(folder: Path) -> ChromaDocumentStore:
    return ChromaDocumentStore(persist_path=str(folder), distance_function="cosine")


def index(source: Path, folder: Path) -> None:
    pipeline = Pipeline()
    pipeline.add_component("clean", DocumentCleaner())
    pipeline.add_component("split", DocumentSplitter())
    pipeline.add_component(
        "embed", SentenceTransformersDocumentEmbedder(model=EMBEDDER, progress_bar=False)
    )
    pipeline.add_component("write", DocumentWriter(open_store(folder)))
    for sender, receiver in (("clean", "split"), ("split", "embed"), ("embed", "write")):
        pipeline.connect(sender, receiver)
    records = map(json.loads, source.read_text().splitlines())
    pipeline.run({"documents": [Document(content=record["text"]) for record in records]})


def search(folder: Path, queries: list[str], limit: int) -> list[list[str]]:
    from sentence_transformers import SentenceTransformer

    vectors = SentenceTransformer(EMBEDDER).encode(queries).tolist()
    found = open_store(folder).search_embeddings(vectors, limit)
    return [[document.content for document in documents] for documents in found]


if __name__ == "__main__":
    index(*map(Path, sys.argv[1:]))
