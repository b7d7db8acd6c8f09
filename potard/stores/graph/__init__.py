"""The knowledge graph on disk: triples in Oxigraph, and their entities' names in SQLite."""
