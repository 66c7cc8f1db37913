"""The statements that a subject's evidence has lost and gained, beyond the facts that other rules report."""

import re
from collections.abc import Collection
from dataclasses import dataclass, field

from pipeline.judge.accounts import Account, Said, said_in
from pipeline.judge.catalog import Excerpt
from pipeline.judge.changes import Pair
from pipeline.judge.evidence import Trace
from pipeline.judge.sameness import Unmatched, Wording, is_badge
from pipeline.judge.shapes import changed_in_place
from pipeline.read.facts.defaults import CONDITION
from pipeline.read.facts.standing import Standing
from pipeline.read.heads import KEYS
from pipeline.read.names import Type
from pipeline.read.passages import MEMBER, VALUE
from pipeline.read.statements import Statement, padded
from pipeline.read.words import any_of, words

# A sentence that sets a limit or a condition, or takes something away
RESTRICTS = any_of(
    r"\b(?:only|unless|except|require[sd]?|must|cannot|can't|never|does(?: not|n't)"
    r"|mutually exclusive|conflicts with)\b",
    r"\b(?:at (?:most|least)|up to|max(?:imum)?|minimum|limit(?:ed)?|capped|rejected|also (?:accepts|supports))\b",
    r"\b(?:no longer|ignored|no effect|no-op|not (?:supported|available|allowed)|deprecated|removed|backwards? compat)",
)
NEGATES = re.compile(r"\b(?:not?|without)\b", re.IGNORECASE)
ASIDE = re.compile(r"\([^()]*\)")
WATCHED_MENTIONS = 3  # a path may be named fifty times; the sentences most like the row stand for all
SHORT_CELL = 3  # words; a category or a type, not a description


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
        [said for said in said_in(account.definitions) if _is_compared(said.statement, pair, trace)]
        for account in (pair.then, pair.now)
    )
    explained = [value for change in pair.changes.values() for value in (*change.gained, *change.lost)]
    known = {(said.source, said.statement.squashed) for said in said_in(trace.then.live)}
    moved_in = [said for said in said_in(trace.now.live) if (said.source, said.statement.squashed) not in known]
    was_said = [said for said in said_in(trace.then.live) if said.source not in trace.shelf.added]
    old = Wording([*(said.statement for said in (*then, *was_said)), *(e.head for e in pair.then.excerpts)], explained)
    new = Wording([*(said.statement for said in (*now, *moved_in)), *(e.head for e in pair.now.excerpts)], explained)
    lost, gained = _unmatched(then, new, now), _unmatched(now, old, then)
    drift.lost += [said for said in _less_badges(lost, gained, pair.now) if not _moved_to_prose(trace, said.statement)]
    for said in _less_badges(gained, lost, pair.then):
        grown = [] if _is_new_deprecation(said.statement, trace) else _grown_from(gained[said], then, new)
        drift.lost += grown
        (drift.gained if grown or _states_a_fact(trace, pair, said.statement) else drift.added).append(said)
    drift.current += now
    for was, is_now in changed_in_place(pair, then, now):
        drift.lost.append(was)
        drift.gained.append(is_now)


def _unmatched(side: list[Said], other: Wording, other_side: list[Said]) -> dict[Said, Unmatched]:
    return {
        said: found
        for said in side
        if (found := other.lacks(said.statement)) and not _is_layout(said.statement, other.explained, side, other_side)
    }


def _less_badges(own: dict[Said, Unmatched], opposite: dict[Said, Unmatched], other: Account) -> list[Said]:
    """Words that came to every entry, or left every one, are a badge. One sentence edited in every entry is not."""
    edited = frozenset().union(*(said.statement.stems for said in opposite))
    return [
        said
        for said, found in own.items()
        if said.statement.stems & edited or not is_badge(found, said.excerpt, other.excerpts[0])
    ]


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
    # A lone word, such as a category, turns up in new sentences by chance.
    is_negated = NEGATES.search(found.words)
    swallowed = {held.squashed for held in found.holds if len(held.stems) > 1 or "`" in held.text or is_negated}
    swallowed -= new.exact
    return [said for said in then if said.statement.squashed in swallowed]


def _is_layout(statement: Statement, explained: Collection[str], side: list[Said], other_side: list[Said]) -> bool:
    """The bullet of a choice that came or went, or a short cell in a column that the other side lacks."""
    if statement.label == VALUE:
        return statement.text.partition(" ")[0].strip("`\"':").lower() in explained
    if not statement.label[:1].isalpha() or statement.values or len(statement.words.split()) > SHORT_CELL:
        return False
    description = max((own for _, own in side), key=lambda own: len(own.text))
    return statement.label != description.label and all(other.label != statement.label for _, other in other_side)


def _is_new_deprecation(statement: Statement, trace: Trace) -> bool:
    """The `deprecated` rule reports that."""
    if not statement.standing or any(excerpt.is_deprecated for excerpt in trace.then.live):
        return False
    return any(excerpt.facts.standing.get(Standing.DEPRECATED) is statement for excerpt in trace.now.live)


def _states_a_fact(trace: Trace, pair: Pair, statement: Statement) -> bool:
    if statement.is_code or statement.label == MEMBER or _is_new_deprecation(statement, trace):
        return False
    return bool(RESTRICTS.search(statement.text) or (pair.then.defaults and "default" in statement.words))


def _moved_to_prose(trace: Trace, statement: Statement) -> bool:
    """The sentence has left the entry for the text around it. Another name's entry would not do."""

    def count(side: list[Excerpt]) -> int:
        pages = {excerpt.text.page for excerpt in side}
        return sum(page.squashed_prose.count(statement.squashed) for page in pages)

    return len(statement.stems) > SHORT_CELL and count(trace.now.live) > count(trace.then.live)


def _compare_mentions(trace: Trace, drift: Drift) -> None:
    watched, now = _watched(trace), [*trace.now.definitions, *trace.now.mentions]
    drift.current = [Said(excerpt, statement) for excerpt in now for statement in excerpt.surroundings]
    last_read = said_in([*trace.left.definitions, *trace.left.mentions])
    new = Wording([*(said.statement for said in (*drift.current, *last_read)), *(e.head for e in now)])
    lost = [said for said in watched if new.lacks(said.statement) and not _stands_elsewhere(trace, said.statement)]
    are_examples = not trace.is_pinned and not any(said.statement.prose for said in watched)
    if not are_examples or len(lost) == len(watched):  # one example is as good as another
        drift.lost = lost
    old = Wording([statement for excerpt in trace.then.backing for statement in excerpt.surroundings])
    for said in drift.current:
        excerpt, statement = said
        if not statement.is_code and (found := old.lacks(statement)):
            grown = _grown_from(found, watched, new)
            is_pinned = trace.is_pinned and any(statement.text == own.text for own in excerpt.statements)
            if grown or (is_pinned and RESTRICTS.search(statement.text)):
                drift.lost += grown
                drift.gained.append(said)


def _watched(trace: Trace) -> list[Said]:
    every = said_in(trace.then.backing)
    if trace.is_pinned or trace.then.live:
        return every
    prose = [excerpt for excerpt in trace.then.backing if any(statement.prose for statement in excerpt.statements)]
    prose.sort(key=lambda excerpt: -len(excerpt.stems & trace.claim.stems))
    return [said for said in said_in(prose[:WATCHED_MENTIONS]) if said.statement.prose] or every


def _stands_elsewhere(trace: Trace, statement: Statement) -> bool:
    """A concept's sentence may move to any chapter."""
    is_concept = trace.subject.name.type in (Type.CONCEPT, Type.WORD) and len(statement.stems) > SHORT_CELL
    return is_concept and any(statement.squashed in c.text.page.squashed_prose for c in trace.shelf.now)
