"""The net: whatever else changed in a row's evidence. It finds; the other rules only name."""

import re
from collections.abc import Iterable, Iterator

from pipeline.judge.accounts import Said, said_in
from pipeline.judge.changes import Pair
from pipeline.judge.describe import changed_fact, changed_words
from pipeline.judge.drafts import Draft, clip, places
from pipeline.judge.drift import Drift, drift_of
from pipeline.judge.evidence import Trace
from pipeline.model.finding import Kind
from pipeline.read.statements import statements_of
from pipeline.read.words import likeness, squash

HARD_FACT = re.compile(r"\d|^(?:not|no|never|cannot|only|without)$|[-_/.$]")  # a number, a negation or a name
RELATED = 0.3  # the likeness at which a new sentence is shown as the successor of a lost one
MOST_PAIRED = 50  # lost sentences; more is a rewrite, which pairs do not help to read
# For ranking, against 1 for a passage that lost all its words: a hard fact of the row, and all of the row's words
HARD_FACT_LOST, ROW_WORDS_LOST = 2, 3


def reworded(trace: Trace, pairs: list[Pair]) -> Iterator[Draft]:
    if trace.shelf.is_unchanged:
        return
    drift = drift_of(trace, pairs)
    if drift.lost or drift.gained:
        yield from _finding(trace, pairs, drift)
    elif added := _distinct(drift.added):
        where = places(said.source for said in drift.added)
        message = f'The text for {trace.title} gained "{clip(added[0].statement.text)}" in {where}.'
        yield Draft(Kind.EXTENDED, trace.title, _basis(added), message, [said.cite() for said in added])


def _finding(trace: Trace, pairs: list[Pair], drift: Drift) -> Iterator[Draft]:
    vanished = _stems(drift.lost) - _stems(drift.current)
    relied_on = vanished & trace.claim.stems
    lost = sorted(
        _distinct(drift.lost), key=lambda said: (said.statement.is_code, -len(said.statement.stems & relied_on))
    )
    added = trace.shelf.added  # the baseline of a newly cited page is not what the row was verified against
    before = [excerpt for excerpt in trace.then.backing if excerpt.source not in added] or trace.then.backing
    was = {statement.squashed for excerpt in before for statement in statements_of(excerpt.passage)}
    unseen = [said for said in drift.current if said.statement.squashed not in was]
    heirs = {said: heir for said in lost[:MOST_PAIRED] if (heir := _heir(said, unseen, added))}
    gained = _distinct([*heirs.values(), *drift.gained])
    if len(heirs) == len(lost) and _row_has_caught_up(squash(trace.claim.prose).lower(), lost, gained):
        return
    kind, message = _named(trace, pairs, heirs) or (Kind.REWORDED, _message(trace, lost, gained, heirs))
    weight = (
        HARD_FACT_LOST * any(map(HARD_FACT.search, relied_on))
        + ROW_WORDS_LOST * len(relied_on) / (len(trace.claim.stems) + 1)
        + len(vanished) / (len(_stems(said_in(trace.then.backing))) + 1)
    )
    basis = (*_basis(lost), "→", *_basis(gained))
    yield Draft(kind, trace.title, basis, message, [said.cite() for said in (*lost, *gained)], weight)


def _named(trace: Trace, pairs: list[Pair], heirs: dict[Said, Said]) -> tuple[Kind, str] | None:
    reported = {fact for pair in pairs for fact in pair.changes}
    for old, new in heirs.items():
        if found := changed_fact(trace, old.statement, new.statement, reported):
            return found[0], f"{found[1]} in {places([new.source])}."
    return None


def _message(trace: Trace, lost: list[Said], gained: list[Said], heirs: dict[Said, Said]) -> str:
    first = (lost or gained)[0]
    if heir := heirs.get(first):
        how = changed_words(first.statement.text, heir.statement.text, trace.claim.stems)
        return f"The text for {trace.title} changed in {places([heir.source])}: {how}."
    verb = "lost" if lost else "gained"
    return f'The text for {trace.title} {verb} "{clip(first.statement.text, 100)}" in {places([first.source])}.'


def _row_has_caught_up(row: str, lost: list[Said], gained: list[Said]) -> bool:
    """It holds each new sentence in the source's own words, and no old one apart from those."""
    new, old = ([said.statement.squashed.rstrip(".").lower() for said in side] for side in (gained, lost))
    outdated = [text for text in old if not any(text in successor for successor in new)]
    return all(text in row for text in new) and not any(text in row for text in outdated)


def _heir(lost: Said, candidates: list[Said], added: set[str]) -> Said | None:
    """The new sentence that took a lost one's place: much like it, or the only one of its kind."""

    def resemblance(said: Said) -> float:
        return likeness(lost.statement.stems, said.statement.stems)

    best = max(candidates, key=resemblance, default=None)
    if best and resemblance(best) >= RELATED:
        return best
    nearby = [said for said in candidates if said.source == lost.source or said.source in added]
    alike = [said for said in nearby if said.excerpt.defines and said.statement.label == lost.statement.label]
    return alike[0] if len(alike) == 1 else None


def _stems(found: Iterable[Said]) -> frozenset[str]:
    return frozenset().union(*(said.statement.stems for said in found))


def _distinct(found: list[Said]) -> list[Said]:
    first: dict[str, Said] = {}
    for said in found:
        first.setdefault(said.statement.words, said)
    return list(first.values())


def _basis(found: list[Said]) -> tuple[str, ...]:
    return tuple(sorted(said.statement.words for said in found))
