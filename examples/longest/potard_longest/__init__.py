"""A strategy in a package of its own. Install it: `pip install ./examples/longest`."""

from potard import Scores, State, Strategy, Toolbox


def longest(state: State, _tools: Toolbox) -> Scores:
    """Examiners write true statements at greater length than false ones."""
    lengths = {label: len(text) for label, text in state.claims.items()}
    mean = sum(lengths.values()) / len(lengths) or 1
    return Scores(about="truth", values={k: size / (size + mean) for k, size in lengths.items()})


strategy = Strategy(longest, uses_model=False)
