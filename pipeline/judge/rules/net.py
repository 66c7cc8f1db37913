"""The net: whatever else changed in a row's evidence. It finds; the other rules only name."""

import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher

from pipeline.judge.changes import Pair, Said
from pipeline.judge.drafts import Draft, clip, places
from pipeline.judge.drift import Drift, drift_of
from pipeline.judge.evidence import Trace
from pipeline.judge.rules.facts import fact_in_prose
from pipeline.model.finding import Kind
from pipeline.read.statements import statements_of
from pipeline.read.words import likeness, squash, stems

HARD_FACT = re.compile(r"\d|^(?:not|no|never|cannot|only|without)$|[-_/.$]")  # a number, a negation or a name
RELATED = 0.3  # the likeness at which a new sentence is shown as the successor of a lost one
MOST_PAIRED = 50  # lost sentences; more is a rewrite, which pairs do not help to read
CONTEXT = 1  # words to quote on each side of a change; changes this close together are one


def reworded(trace: Trace, pairs: list[Pair]) -> Iterator[Draft]:
    if trace.shelf.is_unchanged:
        return
    drift = drift_of(trace, pairs)
    if drift.lost or drift.gained:
        yield from _finding(trace, pairs, drift)
    elif added := _distinct(drift.added):
        where = places(excerpt.source for excerpt, _ in drift.added)
        message = f'The text for {trace.title} gained "{clip(added[0][1].text)}" in {where}.'
        yield Draft(Kind.EXTENDED, trace.title, _basis(added), message, [e.cite(s) for e, s in added])


def _finding(trace: Trace, pairs: list[Pair], drift: Drift) -> Iterator[Draft]:
    claim = trace.claim
    remaining = frozenset().union(*(statement.stems for _, statement in drift.current))
    lost = sorted(
        _distinct(drift.lost),
        key=lambda said: (said[1].is_code, -len((said[1].stems - remaining) & claim.stems)),
    )
    was = {s.squashed for excerpt in trace.then.backing for s in statements_of(excerpt.passage)}
    fresh = [said for said in drift.current if said[1].squashed not in was]
    heirs = [_heir(said, fresh) if number < MOST_PAIRED else None for number, said in enumerate(lost)]
    gained = _distinct([*filter(None, heirs), *drift.gained])
    if gained and all(heirs) and _row_has_caught_up(squash(claim.prose), lost, gained):
        return
    if lost and (heir := heirs[0]):
        difference = _difference(lost[0][1].text, heir[1].text, claim.stems)
        message = f"The text for {trace.title} changed in {places([heir[0].source])}: {difference}."
    else:
        verb, (excerpt, statement) = ("lost", lost[0]) if lost else ("gained", gained[0])
        message = f'The text for {trace.title} {verb} "{clip(statement.text, 100)}" in {places([excerpt.source])}.'
    evidence = [excerpt.cite(statement) for excerpt, statement in (*lost, *gained)]
    basis = (*_basis(lost), "→", *_basis(gained))
    kind = Kind.REWORDED
    for (excerpt, old), successor in zip(lost, heirs, strict=True):
        if successor and (named := fact_in_prose(trace, pairs, old, successor[1])):
            kind, message = named[0], f"{named[1]} in {places([excerpt.source])}."
    yield Draft(kind, trace.title, basis, message, evidence, _weight(trace, drift, remaining))


def _row_has_caught_up(row: str, lost: list[Said], gained: list[Said]) -> bool:
    """It holds each new sentence in the source's own words, and no old one apart from those."""
    new = [statement.squashed.rstrip(".") for _, statement in gained]
    old = [statement.squashed.rstrip(".") for _, statement in lost]
    return all(text in row for text in new) and not any(text in row for text in old if not any(text in n for n in new))


def _heir(lost: Said, candidates: list[Said]) -> Said | None:
    """The new sentence that took a lost one's place: much like it, or the only one of its kind."""
    excerpt, statement = lost
    best = max(candidates, key=lambda said: likeness(statement.stems, said[1].stems), default=None)
    if best and likeness(statement.stems, best[1].stems) >= RELATED:
        return best
    alike = [(e, s) for e, s in candidates if e.defines and (e.source, s.label) == (excerpt.source, statement.label)]
    return alike[0] if len(alike) == 1 else None


def _difference(old: str, new: str, relied_on: frozenset[str]) -> str:
    """The one stretch that matters most to the row; the evidence shows the rest."""
    before, after = (text.replace("`", "").rstrip(".:").split() for text in (old, new))
    first, second = ([word.lower().strip(".,:;\"'()") for word in side] for side in (before, after))
    groups = list(SequenceMatcher(None, first, second, autojunk=False).get_grouped_opcodes(CONTEXT))

    def stretch(codes: Sequence[tuple[str, int, int, int, int]]) -> tuple[str, str]:
        return " ".join(before[codes[0][1] : codes[-1][2]]), " ".join(after[codes[0][3] : codes[-1][4]])

    def importance(codes: Sequence[tuple[str, int, int, int, int]]) -> tuple[int, int]:
        was, now = map(stems, stretch(codes))
        return len((was - now) & relied_on), len(was ^ now)

    if not groups:
        return f'"{clip(old)}" became "{clip(new)}"'
    group = max(groups, key=importance)
    was, now = stretch([code for code in group if code[0] != "equal"])
    if not was or not now:
        return f'"{clip(was or now)}" was {"dropped" if was else "added"}'
    was, now = stretch(group)
    return f'"{clip(was)}" became "{clip(now)}"'


def _weight(trace: Trace, drift: Drift, remaining: frozenset[str]) -> float:
    """Words of the row that the sources had and have lost count most; then how much was lost."""
    vanished = frozenset().union(*(statement.stems for _, statement in drift.lost)) - remaining
    relied_on = vanished & trace.claim.stems
    hard = any(HARD_FACT.search(stem) for stem in relied_on)
    whole = frozenset().union(*(s.stems for excerpt in trace.then.backing for s in excerpt.statements))
    return 2 * hard + 3 * len(relied_on) / (len(trace.claim.stems) + 1) + len(vanished) / (len(whole) + 1)


def _distinct(found: list[Said]) -> list[Said]:
    first: dict[str, Said] = {}
    for said in found:
        first.setdefault(said[1].words, said)
    return list(first.values())


def _basis(found: list[Said]) -> tuple[str, ...]:
    return tuple(sorted(statement.words for _, statement in found))
