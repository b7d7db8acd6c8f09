"""Measurements of speed and accuracy. docs/speed.md and docs/results.md give their methods."""
