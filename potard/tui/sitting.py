"""Going through a keyed paper."""

from collections import deque

from potard.exams.identity import case_identity
from potard.exams.question import Keyed, Labels
from potard.exams.scoring import exam_points
from potard.stores.study import Study


class Sitting:
    """It goes on where the last one stopped: the unseen questions, then the missed."""

    def __init__(self, study: Study, items: list[Keyed]) -> None:
        self._study = study
        self._items = {case_identity(item.question): item for item in items}
        points = study.points()
        self.points = {name: points[name] for name in self._items if name in points}
        """Of the latest attempt at each question that has been tried."""
        waiting = [name for name in self._items if points.get(name, 0) < 1]
        self.queue = deque(sorted(waiting, key=points.__contains__) or self._items)

    def __len__(self) -> int:
        return len(self._items)

    @property
    def current(self) -> Keyed | None:
        return self._items[self.queue[0]] if self.queue else None

    def submit(self, ticked: Labels) -> float:
        """Mark the current question. Unless it is all right, it comes back at the end."""
        name = self.queue[0]
        points = exam_points(ticked, self._items[name].labels)
        self._study.attempt(self._items[name], points)
        self.points[name] = points
        self.queue.popleft()
        if points < 1:
            self.queue.append(name)
        return points
