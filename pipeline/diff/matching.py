"""Two ways to pair old things with new ones. Both take time in step with their input."""

from collections import Counter, defaultdict, deque
from collections.abc import Callable, Hashable, Iterable, Iterator
from typing import TypeVar

T = TypeVar("T", bound=Hashable)
SAME_SOURCE = 0.01  # added to a likeness, to settle a tie
CROWD = 40  # a word that so many candidates share points to none of them
SHORTLIST = 8  # candidates that are scored in full: those that share most words


def by_key(old: Iterable[T], new: Iterable[T], key: Callable[[T], Hashable | None]) -> Iterator[tuple[T, T]]:
    """Pairs of an old and a new item with equal keys, in order. An item whose key is None is left out."""
    waiting: dict[Hashable, deque[T]] = defaultdict(deque)
    for item in new:
        if (found := key(item)) is not None:
            waiting[found].append(item)
    for item in old if waiting else ():
        if queue := waiting.get(key(item)):
            yield item, queue.popleft()


def by_score(
    old: Iterable[T],
    new: Iterable[T],
    words: Callable[[T], Iterable[Hashable]],
    score: Callable[[T, T], float],
    floor: float,
) -> Iterator[tuple[T, T]]:
    """Pairs of an old and a new item that share a word and score at least `floor`, the best first."""
    holders: dict[Hashable, list[int]] = defaultdict(list)
    candidates = list(new)
    for number, item in enumerate(candidates):
        for word in words(item):
            holders[word].append(number)
    scored = []
    for item in old if candidates else ():
        shared = Counter(n for word in words(item) if len(found := holders.get(word, ())) <= CROWD for n in found)
        for number in sorted(shared, key=lambda n: (-shared[n], n))[:SHORTLIST]:
            if (points := score(item, candidates[number])) >= floor:
                scored.append((points, item, candidates[number]))
    taken: set[T] = set()
    for _, one, other in sorted(scored, key=lambda triple: -triple[0]):
        if one not in taken and other not in taken:
            taken.update((one, other))
            yield one, other
