"""Naming content by its hash."""

import hashlib


def fingerprint(content: str | bytes, length: int = 64) -> str:
    """The first digits of its SHA-256. Stores hold these names, so they must never change."""
    data = content.encode() if isinstance(content, str) else content
    return hashlib.sha256(data).hexdigest()[:length]
