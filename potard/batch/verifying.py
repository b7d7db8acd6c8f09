"""Checking texts against the library."""

from collections.abc import Sequence
from pathlib import Path

from more_itertools import chunked

from potard.documents.records import read_records
from potard.errors import PotardError
from potard.progress import Progress
from potard.records import Claim
from potard.tools.indexing.readers import kind_of, read_sections
from potard.tools.toolbox import Toolbox
from potard.tools.verification.claims import atomic_claims
from potard.tools.verification.factscore import Factuality, Verified
from potard.tools.verification.verifier import check

MAX_CHARACTERS = 200_000
"""Of one text."""

_CLAIMS_A_SEARCH = 5
_TEXT_FIELDS = {"text": ("answer", "response", "output", "reponse")}


def read_texts(path: Path) -> list[str]:
    """The answers that a table or a JSON file lists, or a document as one text."""
    if kind_of(path) in (".jsonl", ".json", ".csv", ".tsv"):
        return [str(record["text"]) for _, record in read_records(path, _TEXT_FIELDS)]
    return ["\n\n".join(section.text for section in read_sections(path))]


def verify(tools: Toolbox, texts: Sequence[str], progress: Progress) -> Factuality:
    if not tools.has_library:
        raise PotardError(
            "There is no library to check against. Add documents: potard index FOLDER"
        )
    if max(map(len, texts), default=0) > MAX_CHARACTERS:
        raise PotardError(f"A text is over {MAX_CHARACTERS:,} characters long. Split it.")
    verified = []
    for done, text in enumerate(texts):
        claims: list[Claim] = []
        for chunk in chunked(atomic_claims(text, tools), _CLAIMS_A_SEARCH):
            progress("Checking", done, len(texts))
            found = tools.search("", chunk, tools.settings.retrieval.floor)
            claims += check(
                tools, [(claim, own.kept) for claim, own in zip(chunk, found, strict=True)]
            )
        verified.append(Verified(claims=claims))
    if not any(text.claims for text in verified):
        raise PotardError("The text holds no claim. Write it as sentences.")
    return Factuality.of(verified)
