"""What a PDF is read into."""

from typing import NamedTuple


class Line(NamedTuple):
    text: str
    size: float
    """Of its letters, in points."""
    is_at_edge: bool
    """Whether it is where a header or a footer would be."""
