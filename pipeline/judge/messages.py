"""Lists as the messages of findings write them."""

from collections.abc import Iterable

from pipeline.model.urls import short_name

PLACES = 3  # sources that a message names; it counts any more


def listed(items: Iterable[str], last: str = "and") -> str:
    """The distinct items as a phrase: "a", "a and b", "a, b and c"."""
    *others, final = list(dict.fromkeys(items)) or [""]
    return f"{', '.join(others)} {last} {final}" if others else final


def few(items: Iterable[str], most: int, noun: str = "") -> str:
    """A phrase of at most `most` items, which counts any others: "a, b and 3 more"."""
    names = list(dict.fromkeys(items))
    return listed(names if len(names) <= most else [*names[: most - 1], f"{len(names) - most + 1} more {noun}".strip()])


def places(sources: Iterable[str]) -> str:
    """Sources as a sentence names them."""
    return few(map(short_name, sources), PLACES, "sources")


def gained_and_lost(then: Iterable[str], now: Iterable[str], one: str = "", many: str = "") -> str:
    """How two sets differ, as a phrase: "gained the alias -s and lost the aliases -a and -b"."""
    old, new = set(then), set(now)
    sides = (("gained", sorted(new - old)), ("lost", sorted(old - new)))
    return " and ".join(
        " ".join(filter(None, [verb, many if values[1:] else one, few(values, 8)])) for verb, values in sides if values
    )
