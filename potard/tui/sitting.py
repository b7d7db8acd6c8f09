"""Going through a keyed paper."""

from collections import deque

from potard.exams.identity import case_identity
from potard.exams.question import Keyed, Labels
from potard.exams.scoring import exam_points
from potard.stores.study import Study


class Sitting:
    """It goes on where the last one stopped: the unseen questions, then the missed."""

    def __init__(self, study: Study, cards: list[Keyed]) -> None:
        self._study = study
        self._cards = {case_identity(card.question): card for card in cards}
        points = study.points()
        self.points = {name: points[name] for name in self._cards if name in points}
        """Of the latest attempt at each question that has been tried."""
        waiting = [name for name in self._cards if points.get(name, 0) < 1]
        self.queue = deque(sorted(waiting, key=points.__contains__) or self._cards)

    def __len__(self) -> int:
        return len(self._cards)

    @property
    def current(self) -> Keyed | None:
        return self._cards[self.queue[0]] if self.queue else None

    def submit(self, ticked: Labels) -> float:
        """Mark the current question. Unless it is all right, it comes back at the end."""
        name = self.queue[0]
        points = exam_points(ticked, self._cards[name].labels)
        self._study.attempt(self._cards[name], points)
        self.points[name] = points
        self.queue.popleft()
        if points < 1:
            self.queue.append(name)
        return points
