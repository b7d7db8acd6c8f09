"""A language model as a yes/no judge of options."""

from collections.abc import Mapping

from potard.records import Scores
from potard.tools.language.recorded import RecordedModel, Request

# With less than this on both labels together, the model was about to write something else.
_LEAST_MASS = 1e-3


def judge(model: RecordedModel, requests: Mapping[str, Request]) -> Scores:
    """Each option's probability of yes against no. The requests share one template."""
    yes, no = next(iter(requests.values())).template.labels
    read = dict(zip(requests, model.score(list(requests.values()), (yes, no)), strict=True))
    masses = {label: chances[yes] + chances[no] for label, chances in read.items()}
    if min(masses.values()) < _LEAST_MASS:
        return Scores(about="truth", values={})
    return Scores(about="truth", values={label: read[label][yes] / masses[label] for label in read})
