"""The row gives a unit, a span of time, a size or a range, and its subject's entries give only another."""

import re
from collections.abc import Callable, Iterator
from itertools import chain

from pipeline.bind.backing import Backing
from pipeline.bind.row import Row
from pipeline.judge.finding import QUOTED, Finding
from pipeline.judge.messages import listed, places
from pipeline.model.finding import Kind
from pipeline.read.facts.values import DURATION, agree
from pipeline.read.heads import CODE_SPAN
from pipeline.read.sources import Sources

UNITS = {
    "ms": "milliseconds", "millis": "milliseconds", "milliseconds": "milliseconds", "secs": "seconds",
    "seconds": "seconds", "minutes": "minutes", "hours": "hours", "days": "days", "bytes": "bytes",
    "kb": "kilobytes", "kilobytes": "kilobytes", "mb": "megabytes", "megabytes": "megabytes",
}  # fmt: skip
UNIT = re.compile(rf"(?:\bin |\bnumber of |[<(])({'|'.join(UNITS)})\b", re.IGNORECASE)  # "in seconds", <ms>
SIZE = re.compile(r"(?<![\w.])\d{1,9}(?:\.\d+)? ?[KMG]i?B\b")  # 10 MB
RANGE = re.compile(r"(?<![\w.-])(?:[Bb]etween (\d+) and |(\d+)(?:-|–|\.\.| to ))(\d+)(?![\w-]|\.\d)")  # 1-9, 1 to 9
AN_EXAMPLE = re.compile(r"(?:such as|e\.g\.|for example|like|\btry)[^.;]*", re.IGNORECASE)  # "such as 5m or 1h"
ON_TOPIC = 3  # words of the row, with which any sentence may be the source of its quantity
SORTS: dict[str, Callable[[str], list[str]]] = {
    "unit": lambda text: [UNITS[unit.lower()] for unit in UNIT.findall(text)],
    "time": lambda text: [found[0] for found in DURATION.finditer(text)],
    "size": SIZE.findall,
    "range": lambda text: [f"{between or low}-{high}" for between, low, high in RANGE.findall(text)],
}


def quantity_differs(row: Row, now: Backing, sources: Sources) -> Iterator[Finding]:
    """A finding for each sort of quantity that the row and its entries give differently.

    Defaults have a rule of their own.
    """
    is_a_short_form = now.subject.name.is_short_flag and len(row.subjects) > 1
    if is_a_short_form or not (row.is_about_one_thing and now.described):
        return
    defaults = [default.written for default, _ in row.facts(now.subject).defaults]
    said = " ".join([*re.findall("<[^<>]*>", row.cmd), AN_EXAMPLE.sub("", CODE_SPAN.sub("", row.prose))])
    for sort, read in SORTS.items():
        own = [value for value in read(said) if not any(agree(value, default) for default in defaults)]
        if not own or any(agree(value, passed) for value in own for passed in row.cmd.replace("=", " ").split()):
            continue
        ever = [statement for found in now.definitions for statement in found.statements]
        known = [value for s in (*ever, *now.mentions) for value in read(s.text)]
        known += [statement.default.written for statement in ever if statement.default]
        described = (s for found in now.described for s in found.statements if not s.is_code)
        given = {s: values for s in described if (values := read(AN_EXAMPLE.sub("", s.text)))}
        on_topic = (s for source in sources for s in source.statements if len(s.stems & row.stems) >= ON_TOPIC)
        elsewhere = (value for statement in on_topic for value in read(statement.text))
        if given and not any(agree(value, other) for other in chain(known, elsewhere) for value in own):
            theirs = list(dict.fromkeys(value for values in given.values() for value in values))
            where = places(statement.source for statement in given)
            message = f"The row gives {listed(own)} for {now.title}, but it is {listed(theirs)} in {where}."
            evidence = [statement.cite_with_head() for statement in list(given)[:QUOTED]]
            yield Finding(Kind.MISMATCH, now.title, (sort, *own, "→", *theirs), message, evidence)
