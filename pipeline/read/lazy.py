"""Two ways to work a thing out once, and only if it is needed."""

from collections.abc import Callable
from functools import wraps
from typing import Any, Concatenate, Generic, ParamSpec, Protocol, TypeVar


class Indexed(Protocol):
    indexes: dict[object, Any]


H = TypeVar("H", bound=Indexed)
P = ParamSpec("P")
T = TypeVar("T")


def indexed(work: Callable[Concatenate[H, P], T]) -> Callable[Concatenate[H, P], T]:
    """Keep a function's results with its first argument."""

    @wraps(work)
    def kept(holder: H, /, *args: P.args, **kwargs: P.kwargs) -> T:
        if (found := holder.indexes.get(key := (work, args), kept)) is kept:
            found = holder.indexes[key] = work(holder, *args, **kwargs)
        return found  # type: ignore[no-any-return]

    return kept


class lazy(Generic[T]):
    """As `functools.cached_property`, which takes a lock on Python 3.11, and so is three times as slow."""

    def __init__(self, work: Callable[[Any], T]) -> None:
        self._work, self._name = work, work.__name__

    def __get__(self, holder: object, _: object = None) -> T:
        if holder is None:
            return self  # type: ignore[return-value]
        found = self._work(holder)
        setattr(holder, self._name, found)
        return found
