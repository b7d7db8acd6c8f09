"""Encoders that label a text, a pair of texts, or places in a text."""
