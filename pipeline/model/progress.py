"""Counting the steps of long work, for whoever wants to show them."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import TypeVar

Progress = Callable[[str, int, int], None]  # a stage's title, its steps done, and its steps known of
T = TypeVar("T")


@dataclass
class Tally:
    """The steps of one stage. More may become known while it runs."""

    title: str
    show: Progress | None = None
    done: int = 0
    known: int = 0

    def expect(self, steps: int = 1) -> None:
        self.known += steps
        self.advance(0)

    def advance(self, steps: int = 1) -> None:
        self.done += steps
        if self.show and self.known:
            self.show(self.title, self.done, self.known)

    def counting(self, items: Sequence[T]) -> Iterator[T]:
        """Yield the items, and count each as a step done when the next is asked for."""
        self.expect(len(items))
        for item in items:
            yield item
            self.advance()
