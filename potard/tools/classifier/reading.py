"""What a classifier is given, in training and in use alike."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass

from tokenizers import Tokenizer


@dataclass(frozen=True)
class Reading:
    text: str
    second: str | None = None
    marks: tuple[int, ...] | None = None
    """The offsets in `text` that each get a label. With none, the whole gets one."""


@dataclass(frozen=True)
class Encoded:
    tokens: list[int]
    segments: list[int]
    places: list[int | None]
    """Each mark's token, or None if the text was cut before it."""


def encode(tokenizer: Tokenizer, readings: Sequence[Reading]) -> list[Encoded]:
    tokenizer.encode_special_tokens = True  # "[SEP]" in a user's text is text.
    texts = [r.text if r.second is None else (r.text, r.second) for r in readings]
    encoded = []
    for reading, encoding in zip(readings, tokenizer.encode_batch(texts), strict=True):
        offsets = encoding.offsets
        own = [n for n, text in enumerate(encoding.sequence_ids) if text == 0]
        ranks = (
            bisect_right(own, mark, key=lambda n: offsets[n][1]) for mark in reading.marks or ()
        )
        places = [own[rank] if rank < len(own) else None for rank in ranks]
        encoded.append(Encoded(encoding.ids, encoding.type_ids, places))
    return encoded
