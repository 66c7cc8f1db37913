"""The row gives a unit, a span of time, a size or a range, and its subject's entries give only another."""

import re
from collections.abc import Callable, Iterator
from itertools import chain

from pipeline.bind.claims import Claim
from pipeline.bind.lookup import Lookup
from pipeline.diff.compare import Diff
from pipeline.judge.drafts import QUOTED, Draft, listed, places
from pipeline.model.finding import Kind
from pipeline.read.facts.values import DURATION, agree
from pipeline.read.heads import CODE_SPAN

UNITS = {
    "ms": "milliseconds", "millis": "milliseconds", "milliseconds": "milliseconds", "secs": "seconds",
    "seconds": "seconds", "minutes": "minutes", "hours": "hours", "days": "days", "bytes": "bytes",
    "kb": "kilobytes", "kilobytes": "kilobytes", "mb": "megabytes", "megabytes": "megabytes",
}  # fmt: skip
UNIT = re.compile(rf"(?:\bin |\bnumber of |[<(])({'|'.join(UNITS)})\b", re.IGNORECASE)  # "in seconds", <ms>
SIZE = re.compile(r"(?<![\w.])\d{1,9}(?:\.\d+)? ?[KMG]i?B\b")  # 10 MB
RANGE = re.compile(r"(?<![\w.-])(?:[Bb]etween (\d+) and |(\d+)(?:-|–|\.\.| to ))(\d+)(?![\w-]|\.\d)")  # 1-9, 1 to 9
AN_EXAMPLE = re.compile(r"(?:such as|e\.g\.|for example|like)[^.;]*", re.IGNORECASE)
ON_TOPIC = 3  # words of the row, with which any sentence may be the source of its quantity
SORTS: dict[str, Callable[[str], list[str]]] = {
    "unit": lambda text: [UNITS[unit.lower()] for unit in UNIT.findall(text)],
    "time": lambda text: [found[0] for found in DURATION.finditer(text)],
    "size": SIZE.findall,
    "range": lambda text: [f"{between or low}-{high}" for between, low, high in RANGE.findall(text)],
}


def quantity_differs(claim: Claim, lookup: Lookup, diff: Diff) -> Iterator[Draft]:
    """Defaults have a rule of their own, and so has a quantity that the sources used to give."""
    is_a_short_form = lookup.subject.name.is_short_flag and len(claim.subjects) > 1
    if is_a_short_form or not (claim.is_about_one_thing and lookup.now.described):
        return
    defaults = [default.written for default, _ in claim.facts(lookup.subject).defaults]
    said = " ".join([*re.findall("<[^<>]*>", claim.cmd), AN_EXAMPLE.sub("", CODE_SPAN.sub("", claim.prose))])
    for sort, read in SORTS.items():
        own = [value for value in read(said) if not any(agree(value, default) for default in defaults)]
        if not own or any(agree(value, passed) for value in own for passed in claim.cmd.replace("=", " ").split()):
            continue
        ever = [s for side in (lookup.then, lookup.now) for found in side.definitions for s in found.statements]
        known = [value for s in (*ever, *lookup.then.mentions, *lookup.now.mentions) for value in read(s.text)]
        known += [statement.default.written for statement in ever if statement.default]
        now = (s for found in lookup.now.described for s in found.statements if not s.is_code)
        given = {s: values for s in now if (values := read(AN_EXAMPLE.sub("", s.text)))}
        on_topic = (s for d in diff.documents for s in d.statements if len(s.stems & claim.stems) >= ON_TOPIC)
        elsewhere = (value for statement in on_topic for value in read(statement.text))
        if given and not any(agree(value, other) for other in chain(known, elsewhere) for value in own):
            theirs = list(dict.fromkeys(value for values in given.values() for value in values))
            where = places(statement.source for statement in given)
            message = f"The row gives {listed(own)} for {lookup.title}, but it is {listed(theirs)} in {where}."
            evidence = [statement.cite_with_head() for statement in list(given)[:QUOTED]]
            yield Draft(Kind.MISMATCH, lookup.title, (sort, *own, "→", *theirs), message, evidence)
