"""The net: whatever else changed in a row's evidence. It finds; the other rules only name."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from difflib import SequenceMatcher

from pipeline.judge.catalog import Excerpt
from pipeline.judge.changes import Pair, Said
from pipeline.judge.drafts import Draft, clip, places
from pipeline.judge.evidence import Trace
from pipeline.judge.sameness import Unmatched, Wording, is_badge
from pipeline.model.finding import Kind
from pipeline.read.names import Type
from pipeline.read.passages import MEMBER, VALUE
from pipeline.read.statements import Statement, statements_of
from pipeline.read.words import likeness, squash

# A sentence that sets a limit or a condition, or takes something away
RESTRICTS = re.compile(
    r"\b(?:only|requires?|required|must|cannot|can't|no longer|unless|at (?:most|least)|up to|max(?:imum)?|minimum|limit(?:ed)?"
    r"|ignored|no effect|never|not (?:supported|available|allowed|work)|does(?: not|n't)|except|deprecated|removed)\b",
    re.IGNORECASE,
)
HARD_FACT = re.compile(r"\d|^(?:not|no|never|cannot|only|without)$|[-_/.$]")  # a number, a negation or a name
WATCHED_MENTIONS = 3  # a path may be named fifty times; the sentences most like the row stand for all
RELATED = 0.3  # the likeness at which a new sentence is shown as the successor of a lost one


@dataclass
class Drift:
    lost: list[Said] = field(default_factory=list)
    gained: list[Said] = field(default_factory=list)  # each changes what the row should say
    added: list[Said] = field(default_factory=list)  # each merely says more
    current: list[Said] = field(default_factory=list)


def reworded(trace: Trace, pairs: list[Pair]) -> Iterator[Draft]:
    if trace.shelf.is_unchanged and not trace.shelf.added:
        return
    drift = Drift()
    if trace.then.live and trace.now.live:
        for pair in pairs:
            _compare_definitions(trace, pair, drift)
    elif trace.then.backing:
        _compare_mentions(trace, drift)
    if drift.lost or drift.gained:
        yield from _finding(trace, drift)
    elif drift.added:
        evidence = [excerpt.cite(statement) for excerpt, statement in _distinct(drift.added)[:6]]
        where = places(excerpt.source for excerpt, _ in drift.added)
        message = f'The text for {trace.title} gained "{clip(drift.added[0][1].text)}" in {where}.'
        yield Draft(Kind.EXTENDED, trace.title, _basis(drift.added), message, evidence)


def _compare_definitions(trace: Trace, pair: Pair, drift: Drift) -> None:
    then, now = (
        [
            said for said in account.statements if not (said[1].is_code and "[-" in said[1].text)
        ]  # a list of flags
        for account in (pair.then, pair.now)
    )
    explained = [value for change in pair.changes.values() for value in (*change.gained, *change.lost)]
    heads_then, heads_now = (
        [Statement(0, e.passage.signature) for e in a.excerpts] for a in (pair.then, pair.now)
    )
    known = {(e.source, s.squashed) for e in trace.then.live for s in e.statements}
    moved_in = [s for e in trace.now.live for s in e.statements if (e.source, s.squashed) not in known]
    was_said = [s for e in trace.then.live if e.source not in trace.shelf.added for s in e.statements]
    old = Wording([*(statement for _, statement in then), *was_said, *heads_then], explained)
    new = Wording([*(statement for _, statement in now), *moved_in, *heads_now], explained)
    columns_then, columns_now = ({statement.label for _, statement in side} for side in (then, now))
    for excerpt, statement in then:
        found = new.lacks(statement)
        if (
            found
            and not _is_accounted_for(excerpt, found, explained, columns_now)
            and not _moved_to_prose(trace, statement)
        ):
            drift.lost.append((excerpt, statement))
    for excerpt, statement in now:
        found = old.lacks(statement)
        if found and not _is_accounted_for(excerpt, found, explained, columns_then):
            grown = any(held.squashed not in new.exact for held in found.holds)
            (drift.gained if grown or _states_a_fact(trace, pair, statement) else drift.added).append(
                (excerpt, statement)
            )
    drift.current += now


def _is_accounted_for(
    excerpt: Excerpt, found: Unmatched, explained: list[str], other_columns: set[str]
) -> bool:
    """A choice's own bullet, a column that the other side lacks, or a badge on every entry."""
    statement = found.statement
    if statement.label == VALUE and statement.text.partition(" ")[0].strip("`\"':").lower() in explained:
        return True
    is_cell = statement.label[:1].isalpha()
    if (
        is_cell
        and statement.label not in other_columns
        and len(statement.words.split()) <= 3
        and not statement.values
    ):
        return True
    return is_badge(excerpt, found)


def _states_a_fact(trace: Trace, pair: Pair, statement: Statement) -> bool:
    if statement.is_code or statement.label == MEMBER:
        return False
    if statement.standing and statement.about(statement.standing.span[1]) in (None, trace.subject.name):
        return False  # `deprecated` reports it
    return bool(RESTRICTS.search(statement.text) or (pair.then.defaults and "default" in statement.words))


def _moved_to_prose(trace: Trace, statement: Statement) -> bool:
    """The sentence has left the entry for the text around it. Another name's entry would not do."""

    def count(side: list[Excerpt]) -> int:
        pages = {excerpt.text.page for excerpt in side}
        return sum(
            statement.squashed in squash(p.text) for page in pages for p in page.passages if not p.names
        )

    return len(statement.stems) > 3 and count(trace.now.live) > count(trace.then.live)


def _compare_mentions(trace: Trace, drift: Drift) -> None:
    then = [(excerpt, statement) for excerpt in trace.then.backing for statement in excerpt.statements]
    now = [*trace.now.definitions, *trace.now.mentions]
    drift.current = [(excerpt, statement) for excerpt in now for statement in statements_of(excerpt.passage)]
    heads = [Statement(0, excerpt.passage.signature) for excerpt in now]
    last_read = [
        statement
        for excerpt in (*trace.left.definitions, *trace.left.mentions)
        for statement in excerpt.statements
    ]
    new = Wording([*(statement for _, statement in drift.current), *heads, *last_read])
    prose = [said for said in then if not said[1].is_code]
    if not (trace.is_pinned or trace.then.live):
        then = (
            sorted(prose, key=lambda said: -len(said[1].stems & trace.claim.stems))[:WATCHED_MENTIONS] or then
        )
    lost = [said for said in then if new.lacks(said[1]) and not _stands_elsewhere(trace, said)]
    drift.lost = (
        lost if prose or trace.is_pinned or len(lost) == len(then) else []
    )  # one example is as good as another
    old = Wording(
        [statement for excerpt in trace.then.backing for statement in statements_of(excerpt.passage)]
    )
    watched = {statement.squashed for _, statement in then}
    for excerpt, statement in drift.current:
        if not statement.is_code and (found := old.lacks(statement)):
            grown = any(held.squashed in watched and held.squashed not in new.exact for held in found.holds)
            if grown or (
                trace.is_pinned
                and statement.line in {s.line for s in excerpt.statements}
                and RESTRICTS.search(statement.text)
            ):
                drift.gained.append((excerpt, statement))


def _stands_elsewhere(trace: Trace, said: Said) -> bool:
    """A concept's sentence may move to any chapter."""
    if trace.subject.name.type not in (Type.CONCEPT, Type.WORD):
        return False
    return any(said[1].squashed in squash(catalog.text.page.text) for catalog in trace.shelf.now)


def _finding(trace: Trace, drift: Drift) -> Iterator[Draft]:
    lost = _distinct(drift.lost)
    was = {
        statement.squashed for excerpt in trace.then.backing for statement in statements_of(excerpt.passage)
    }
    fresh = [said for said in drift.current if said[1].squashed not in was]
    heirs = [_heir(said, fresh) for said in lost]
    gained = _distinct([*filter(None, heirs), *drift.gained])
    if gained and all(statement.squashed.rstrip(".") in squash(trace.claim.prose) for _, statement in gained):
        return  # the row now says it in the source's own words
    where = places(excerpt.source for excerpt, _ in gained or lost)
    if lost and heirs[0]:
        message = f"The text for {trace.title} changed in {where}: {_difference(lost[0][1].text, heirs[0][1].text)}."
    else:
        verb, (_, statement) = ("lost", lost[0]) if lost else ("gained", gained[0])
        message = f'The text for {trace.title} {verb} "{clip(statement.text, 100)}" in {where}.'
    evidence = [excerpt.cite(statement) for excerpt, statement in (*lost, *gained)]
    basis = (*_basis(lost), "→", *_basis(gained))
    yield Draft(Kind.REWORDED, trace.title, basis, message, evidence, _weight(trace, drift))


def _heir(lost: Said, candidates: list[Said]) -> Said | None:
    best = max(candidates, key=lambda said: likeness(lost[1].stems, said[1].stems), default=None)
    same_cell = (
        best and best[1].label == lost[1].label and best[0].source == lost[0].source and len(candidates) == 1
    )
    return best if best and (same_cell or likeness(lost[1].stems, best[1].stems) >= RELATED) else None


def _difference(old: str, new: str) -> str:
    before, after = old.replace("`", "").rstrip(".").split(), new.replace("`", "").rstrip(".").split()
    edits = [
        code
        for code in SequenceMatcher(None, before, after, autojunk=False).get_opcodes()
        if code[0] != "equal"
    ]
    if not edits:
        return f'"{clip(old)}" became "{clip(new)}"'
    was, now = " ".join(before[edits[0][1] : edits[-1][2]]), " ".join(after[edits[0][3] : edits[-1][4]])
    if was and now:
        return f'"{clip(was)}" became "{clip(now)}"'
    return f'"{clip(was or now)}" was {"dropped" if was else "added"}'


def _weight(trace: Trace, drift: Drift) -> float:
    """Words of the row that the sources had and have lost count most; then how much was lost."""
    remaining = frozenset().union(*(statement.stems for _, statement in drift.current))
    vanished = frozenset().union(*(statement.stems for _, statement in drift.lost)) - remaining
    relied_on = vanished & trace.claim.stems
    hard = any(HARD_FACT.search(stem) for stem in relied_on)
    whole = frozenset().union(*(s.stems for excerpt in trace.then.backing for s in excerpt.statements))
    return 2 * hard + 3 * len(relied_on) / (len(trace.claim.stems) + 1) + len(vanished) / (len(whole) + 1)


def _distinct(found: list[Said]) -> list[Said]:
    return list({statement.words: (excerpt, statement) for excerpt, statement in reversed(found)}.values())[
        ::-1
    ]


def _basis(found: list[Said]) -> tuple[str, ...]:
    return tuple(sorted({statement.words for _, statement in found}))
