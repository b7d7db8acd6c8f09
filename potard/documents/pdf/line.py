"""What a PDF is read into."""

from typing import NamedTuple


class Line(NamedTuple):
    text: str
    size: float
    """Of its letters, in points."""
    width: float
    above: float
    below: float
    """With `above`, its distances to the page's edges."""
