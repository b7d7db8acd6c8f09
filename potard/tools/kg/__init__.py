"""Knowledge graphs: loading them, finding entities and paths, and citing their facts."""

from potard.errors import needs_extra

with needs_extra("kg", "A knowledge graph"):
    import pyoxigraph  # noqa: F401
