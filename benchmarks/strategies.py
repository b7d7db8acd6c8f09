"""Scores of the language-model strategies: `python -m benchmarks.strategies [PREFIX...]`."""

import sys

from benchmarks.material import BUILD, TASKS, record, with_library
from potard import score

STRATEGIES = ("verdict", "direct", "binary")


def main(prefixes: list[str]) -> None:
    for task, (exam, library, enabled, limit) in TASKS.items():
        for strategy in STRATEGIES:
            name = f"{task}-{strategy}"
            if name.startswith(tuple(prefixes or [""])):
                potard = with_library(
                    library, strategy=strategy, objective="paper", retrieval={"enabled": enabled}
                )
                report = score(potard.run(exam, BUILD / "runs" / name, limit=limit))
                record("strategies", {name: report.model_dump(exclude={"by_answers", "by_type"})})


if __name__ == "__main__":
    main(sys.argv[1:])
