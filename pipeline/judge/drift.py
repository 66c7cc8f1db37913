"""The statements that a subject's evidence has lost and gained, beyond the facts that other rules report."""

import re
from dataclasses import dataclass, field

from pipeline.judge.catalog import Excerpt
from pipeline.judge.changes import Account, Pair, Said
from pipeline.judge.evidence import Trace
from pipeline.judge.sameness import Unmatched, Wording, is_badge
from pipeline.read.defaults import CONDITION
from pipeline.read.heads import KEYS
from pipeline.read.names import Type
from pipeline.read.passages import MEMBER, VALUE
from pipeline.read.standing import Standing
from pipeline.read.statements import Statement, padded, statements_of
from pipeline.read.words import words

# A sentence that sets a limit or a condition, or takes something away
RESTRICTS = re.compile(
    r"\b(?:only|requires?|must|cannot|can't|no longer|unless|at (?:most|least)|up to|max(?:imum)?|minimum"
    r"|limit(?:ed)?|capped|ignored|no effect|never|not (?:supported|available|allowed)|does(?: not|n't)|except"
    r"|deprecated|removed|also (?:accepts|supports))\b",
    re.IGNORECASE,
)
NEGATES = re.compile(r"\b(?:not?|without)\b", re.IGNORECASE)
ASIDE = re.compile(r"\([^()]*\)")
WATCHED_MENTIONS = 3  # a path may be named fifty times; the sentences most like the row stand for all
SHORT_CELL = 3  # words; a category or a type, not a description

Difference = tuple[Excerpt, Unmatched]


@dataclass
class Drift:
    lost: list[Said] = field(default_factory=list)
    gained: list[Said] = field(default_factory=list)  # each may change what the row should say
    added: list[Said] = field(default_factory=list)  # each merely says more
    current: list[Said] = field(default_factory=list)


def drift_of(trace: Trace, pairs: list[Pair]) -> Drift:
    drift = Drift()
    if trace.then.live and trace.now.live:
        for pair in pairs:
            _compare_definitions(trace, pair, drift)
    elif trace.then.backing:
        _compare_mentions(trace, drift)
    return drift


def _compare_definitions(trace: Trace, pair: Pair, drift: Drift) -> None:
    then, now = (
        [said for said in side.statements if _is_compared(said[1], pair, trace)] for side in (pair.then, pair.now)
    )
    explained = [value for change in pair.changes.values() for value in (*change.gained, *change.lost)]
    known = {(e.source, s.squashed) for e in trace.then.live for s in e.statements}
    moved_in = [s for e in trace.now.live for s in e.statements if (e.source, s.squashed) not in known]
    was_said = [s for e in trace.then.live if e.source not in trace.shelf.added for s in e.statements]
    old = Wording([*(statement for _, statement in then), *was_said, *_heads(pair.then.excerpts)], explained)
    new = Wording([*(statement for _, statement in now), *moved_in, *_heads(pair.now.excerpts)], explained)
    lost, gained = _without_badges(_unmatched(then, new, now, explained), _unmatched(now, old, then, explained), pair)
    drift.lost += [(excerpt, found.statement) for excerpt, found in lost if not _moved_to_prose(trace, found.statement)]
    for excerpt, found in gained:
        statement = found.statement
        grown = [] if _is_own_standing(statement, trace) else _grown_from(found, then, new)
        drift.lost += grown
        (drift.gained if grown or _states_a_fact(trace, pair, statement) else drift.added).append((excerpt, statement))
    drift.current += now


def _unmatched(side: list[Said], other: Wording, other_side: list[Said], explained: list[str]) -> list[Difference]:
    found = ((excerpt, other.lacks(statement)) for excerpt, statement in side)
    return [
        (excerpt, item)
        for excerpt, item in found
        if item and not _is_layout(item.statement, explained, side, other_side)
    ]


def _without_badges(
    lost: list[Difference], gained: list[Difference], pair: Pair
) -> tuple[list[Difference], list[Difference]]:
    """Words that came to every entry, or left every one. One sentence edited in every entry is still an edit."""

    def real(own: list[Difference], opposite: list[Difference], other: Account) -> list[Difference]:
        return [
            (excerpt, found)
            for excerpt, found in own
            if any(not found.statement.stems.isdisjoint(o.statement.stems) for _, o in opposite)
            or not is_badge(found, excerpt, other.excerpts[:3])
        ]

    return real(lost, gained, pair.now), real(gained, lost, pair.then)


def _heads(excerpts: list[Excerpt]) -> list[Statement]:
    return [Statement(excerpt.passage.line, excerpt.passage.signature) for excerpt in excerpts]


def _is_compared(statement: Statement, pair: Pair, trace: Trace) -> bool:
    """Not a synopsis, which changes with every flag; not what `default` and `alias` report."""
    if trace.subject.name.type is Type.KEY and KEYS.search(statement.label):
        return False
    if statement.is_code:
        return "[-" not in statement.text
    return not ("default" in pair.changes and statement.default and statement.default.condition)


def _grown_from(found: Unmatched, then: list[Said], new: Wording) -> list[Said]:
    """The old sentences that this one has swallowed: "Deletes files" in "Never deletes files"."""
    text = found.statement.text
    asides = " ".join(ASIDE.findall(text))
    if not (RESTRICTS.search(asides) or CONDITION.search(asides) or NEGATES.search(asides)):
        unchanged = padded(words(ASIDE.sub("", text)))
        if asides and any(unchanged == held.words for held in found.holds):
            return []  # an aside is as good as a sentence of its own
    swallowed = {held.squashed for held in found.holds if len(held.stems) > 1 or "`" in held.text} - new.exact
    return [said for said in then if said[1].squashed in swallowed]


def _is_layout(statement: Statement, explained: list[str], side: list[Said], other_side: list[Said]) -> bool:
    """The bullet of a choice that came or went, or a short cell in a column that the other side lacks."""
    if statement.label == VALUE:
        return statement.text.partition(" ")[0].strip("`\"':").lower() in explained
    if not statement.label[:1].isalpha() or statement.values or len(statement.words.split()) > SHORT_CELL:
        return False
    description = max((own for _, own in side), key=lambda own: len(own.text))
    return statement.label != description.label and all(other.label != statement.label for _, other in other_side)


def _is_own_standing(statement: Statement, trace: Trace) -> bool:
    """`deprecated` reports that, unless the subject was deprecated already."""
    said = statement.standing
    was = any(Standing.DEPRECATED in excerpt.facts.standing for excerpt in trace.then.live) if said else False
    return (
        said is not None
        and not was
        and any(e.facts.standing.get(Standing.DEPRECATED) is statement for e in trace.now.live)
    )


def _states_a_fact(trace: Trace, pair: Pair, statement: Statement) -> bool:
    if statement.is_code or statement.label == MEMBER or _is_own_standing(statement, trace):
        return False
    return bool(RESTRICTS.search(statement.text) or (pair.then.defaults and "default" in statement.words))


def _moved_to_prose(trace: Trace, statement: Statement) -> bool:
    """The sentence has left the entry for the text around it. Another name's entry would not do."""

    def count(side: list[Excerpt]) -> int:
        pages = {excerpt.text.page for excerpt in side}
        return sum(page.squashed_prose.count(statement.squashed) for page in pages)

    return len(statement.stems) > SHORT_CELL and count(trace.now.live) > count(trace.then.live)


def _compare_mentions(trace: Trace, drift: Drift) -> None:
    then = [(excerpt, statement) for excerpt in trace.then.backing for statement in excerpt.statements]
    now = [*trace.now.definitions, *trace.now.mentions]
    drift.current = [(excerpt, statement) for excerpt in now for statement in statements_of(excerpt.passage)]
    last_read = [s for excerpt in (*trace.left.definitions, *trace.left.mentions) for s in excerpt.statements]
    new = Wording([*(statement for _, statement in drift.current), *_heads(now), *last_read])
    prose = [said for said in then if not said[1].is_code]
    if not (trace.is_pinned or trace.then.live):
        then = sorted(prose, key=lambda said: -len(said[1].stems & trace.claim.stems))[:WATCHED_MENTIONS] or then
    lost = [said for said in then if new.lacks(said[1]) and not _stands_elsewhere(trace, said[1])]
    if prose or trace.is_pinned or len(lost) == len(then):  # one example is as good as another
        drift.lost = lost
    old = Wording([statement for excerpt in trace.then.backing for statement in statements_of(excerpt.passage)])
    for excerpt, statement in drift.current:
        if not statement.is_code and (found := old.lacks(statement)):
            grown = _grown_from(found, then, new)
            is_watched = trace.is_pinned and any(statement.text == own.text for own in excerpt.statements)
            if grown or (is_watched and RESTRICTS.search(statement.text)):
                drift.lost += grown
                drift.gained.append((excerpt, statement))


def _stands_elsewhere(trace: Trace, statement: Statement) -> bool:
    """A concept's sentence may move to any chapter."""
    is_concept = trace.subject.name.type in (Type.CONCEPT, Type.WORD) and len(statement.stems) > SHORT_CELL
    return is_concept and any(statement.squashed in c.text.page.squashed_prose for c in trace.shelf.now)
