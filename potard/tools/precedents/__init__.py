"""Judging options by what was true or false in learned papers."""
