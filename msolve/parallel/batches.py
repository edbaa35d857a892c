"""Cutting a job's items into batches, sized from the measured pace to take a fraction of a second."""

from collections import deque
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

BATCH_SECONDS = 0.2


class Batch(NamedTuple):
    """Some items in a row. `place` counts the items before them, which puts the results in order."""

    place: int
    items: Sequence[Any]


class Finished(NamedTuple):
    """What came of a batch, how long it took, and which thread of which process of which machine did it."""

    place: int
    size: int
    result: Any
    seconds: float
    worker: tuple[Any, ...]


class Backlog:
    """The items not yet handed out, and the results and pace of those that came back."""

    def __init__(self, spans: Iterable[Sequence[Any]], batch_size: int | None = None) -> None:
        self._batch_size = batch_size
        self._waiting: deque[Batch] = deque()
        self._out: dict[int, Batch] = {}  # by place
        self.results: dict[int, Any] = {}  # by place
        self.left, self.done, self.seconds = 0, 0, 0.0
        for span in filter(len, spans):
            self._waiting.append(Batch(self.left, span))
            self.left += len(span)

    @property
    def pace(self) -> float:
        """Seconds an item."""
        return self.seconds / max(self.done, 1)

    def take(self, seconds: float = BATCH_SECONDS, workers: int = 1) -> Batch:
        """The next batch: small while the pace is uncertain, and near the end, so that all workers finish together."""
        timely = int(seconds / max(self.pace, 1e-9))
        size = self._batch_size or max(1, min(timely, 2 * self.done, max(self.left // (2 * workers), timely // 20)))
        place, span = self._waiting.popleft()
        if len(span) > size:
            self._waiting.appendleft(Batch(place + size, span[size:]))
        self.left -= min(size, len(span))
        self._out[place] = Batch(place, span[:size])
        return self._out[place]

    def take_back(self) -> None:
        """Let the batches that have not come back be handed out again."""
        self._waiting.extendleft(self._out.values())
        self.left += sum(len(batch.items) for batch in self._out.values())
        self._out.clear()

    def record(self, finished: Finished) -> None:
        del self._out[finished.place]
        self.results[finished.place] = finished.result
        self.done += finished.size
        self.seconds += finished.seconds
