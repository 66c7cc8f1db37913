"""Two ways to pair old things with new ones. Both take time in step with their input."""

from collections import Counter, defaultdict, deque
from collections.abc import Callable, Hashable, Iterable
from typing import Generic, TypeVar

T = TypeVar("T", bound=Hashable)
SAME_SOURCE = 0.01  # added to a likeness, to settle a tie
CROWD = 40  # a word that so many candidates share points to none of them
SHORTLIST = 8  # candidates that are scored in full: those that share most words


class Pairs(Generic[T]):
    """Old items with new ones, in `pairs`. What has found no partner yet is left in `lost` and `gained`."""

    def __init__(self, old: Iterable[T], new: Iterable[T]) -> None:
        self.lost, self.gained = dict.fromkeys(old), dict.fromkeys(new)
        self.pairs: dict[T, T] = {}

    def take(self, pairs: Iterable[tuple[T, T]]) -> None:
        """Make each of these pairs, unless one of its items has a partner by then."""
        for old, new in pairs:
            if old in self.lost and new in self.gained:
                self.pairs[old] = new
                del self.lost[old], self.gained[new]

    def same(self, key: Callable[[T], Hashable | None]) -> list[tuple[T, T]]:
        """Pair the items with equal keys, in order, and return those pairs. An item whose key is None is left out."""
        waiting: dict[Hashable, deque[T]] = defaultdict(deque)
        for item in self.gained if self.lost else ():
            if (found := key(item)) is not None:
                waiting[found].append(item)
        pairs = [(item, queue.popleft()) for item in self.lost if waiting and (queue := waiting.get(key(item)))]
        self.take(pairs)
        return pairs

    def best(self, words: Callable[[T], Iterable[Hashable]], score: Callable[[T, T], float], floor: float) -> None:
        """Pair the items that share a word and score at least `floor`, the best first."""
        holders: dict[Hashable, list[int]] = defaultdict(list)
        candidates = list(self.gained) if self.lost else []
        for number, item in enumerate(candidates):
            for word in words(item):
                holders[word].append(number)
        scored = []
        for item in self.lost if candidates else ():
            near = [n for found in filter(None, map(holders.get, words(item))) if len(found) <= CROWD for n in found]
            for number, _ in Counter(sorted(near)).most_common()[:SHORTLIST] if near else ():
                if (points := score(item, candidates[number])) >= floor:
                    scored.append((points, item, candidates[number]))
        self.take((one, other) for _, one, other in sorted(scored, key=lambda triple: -triple[0]))
