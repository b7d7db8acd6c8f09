"""The errors that users are meant to read."""


class PotardError(Exception):
    """Bad input, usage or set-up. The message says what, where, and what to do."""


class QuestionError(PotardError):
    """One question could not be answered. A run records it and goes on."""
