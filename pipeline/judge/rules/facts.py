"""A fact about the subject has changed since the baseline. A row that states the new fact has no finding."""

import re
from collections import defaultdict
from collections.abc import Iterator

from pipeline.judge import edits
from pipeline.judge.accounts import Account, Fact, Said, Stated, accounts
from pipeline.judge.catalog import Excerpt
from pipeline.judge.changes import Change, Pair
from pipeline.judge.describe import gained_and_lost
from pipeline.judge.drafts import QUOTED, Draft, clip, places
from pipeline.judge.evidence import Seen, Trace
from pipeline.judge.rules.conflicts import rival_choices, rival_defaults
from pipeline.model.finding import Evidence, Kind
from pipeline.read.facts.defaults import Default
from pipeline.read.facts.standing import Standing, successor_in
from pipeline.read.facts.values import agree, value_of
from pipeline.read.names import Type
from pipeline.read.statements import Statement

ALIAS_OF = re.compile(r"(?:\w+: )?(?:an? )?(?:\w+ )?alias (?:for|of) `([^`]+)`", re.IGNORECASE)  # "Alias for `/b`."
SAYS_DEPRECATED = re.compile(r"deprecat|obsolete", re.IGNORECASE)


def _grouped(pairs: list[Pair], fact: Fact) -> dict[Change, list[Pair]]:
    """The same change in several sources is one finding."""
    groups = defaultdict(list)
    for pair in pairs:
        if fact in pair.changes:
            groups[pair.changes[fact]].append(pair)
    return groups


def _where(group: list[Pair]) -> str:
    return places(pair.now.source for pair in group)


def default_changed(trace: Trace, pairs: list[Pair]) -> Iterator[Draft]:
    for change, group in _grouped(pairs, "default").items():
        sides = [(_default(pair.then, change.lost), _default(pair.now, change.gained)) for pair in group]
        old, new = sides[0]
        claimed = [default for default, _ in trace.claim.facts(trace.subject).defaults]
        if any(agree(own.written, new.fact.written) and own.condition == new.fact.condition for own in claimed):
            continue
        message = f"The default of {trace.title} went from {_in_words(old)} to {_in_words(new)} in {_where(group)}."
        evidence = [stated.said.cite() for both in sides[:QUOTED] for stated in both]
        basis = (*old.fact.condition, *change.basis, *new.fact.condition)
        draft = Draft(Kind.DEFAULT, trace.title, basis, message, evidence, weight=bool(claimed))
        if claimed and not new.fact.condition and not rival_defaults(trace):
            draft.edits = edits.set_default(trace.claim, new.fact.written)
        yield draft


def _default(account: Account, among: tuple[str, ...]) -> Stated[Default]:
    return next(stated for stated in account.defaults if value_of(stated.fact.written) in among)


def _in_words(stated: Stated[Default]) -> str:
    default, said = stated
    if default.condition:
        return '"' + clip(said.statement.prose[default.at :].rstrip(".").replace("`", ""), 90) + '"'
    return default.written or '""'


def choices_changed(trace: Trace, pairs: list[Pair]) -> Iterator[Draft]:
    for change, group in _grouped(pairs, "choices").items():
        lists = [account.choices for pair in group[:QUOTED] for account in (pair.then, pair.now) if account.choices]
        offered = lists[-1].fact
        was_known = (all(map(account.has, offered.values)) for account in accounts(trace.then.live).values())
        if not group[0].then.choices and any(was_known):
            continue  # another source listed them all along
        claimed = trace.claim.choices(trace.subject)
        if claimed and claimed.lowered == offered.lowered:
            continue
        message = f"The choices of {trace.title} {gained_and_lost(change)} in {_where(group)}."
        evidence = [stated.said.cite() for stated in lists]
        draft = Draft(Kind.CHOICES, trace.title, change.basis, message, evidence, weight=bool(claimed))
        if claimed and not rival_choices(trace):
            draft.edits = edits.set_choices(trace.claim, trace.subject, offered.values)
        yield draft


def aliases_changed(trace: Trace, pairs: list[Pair]) -> Iterator[Draft]:
    claim = trace.claim
    for change, group in _grouped(pairs, "aliases").items():
        known = {alias for account in accounts(trace.then.definitions).values() for alias in account.aliases}
        change = change._replace(gained=tuple(alias for alias in change.gained if alias not in known))
        claimed = {*claim.facts(trace.subject).aliases, *claim.literals, *(s.name.text for s in claim.subjects)}
        names_a_lost_one = not claimed.isdisjoint(change.lost)
        has_caught_up = change.gained and claimed.issuperset(change.gained) and not names_a_lost_one
        if has_caught_up or not (change.gained or change.lost):
            continue
        nouns = ("the key", "the keys") if trace.subject.name.type is Type.KEY else ("the alias", "the aliases")
        message = f"{trace.title} {gained_and_lost(change, *nouns)} in {_where(group)}."
        evidence = [_names_of(account) for pair in group[:QUOTED] for account in (pair.then, pair.now)]
        yield Draft(Kind.ALIAS, trace.title, change.basis, message, evidence, weight=names_a_lost_one)


def _names_of(account: Account) -> Evidence:
    """Where the aliases are stated; with none, the head of the entry."""
    first = account.excerpts[0]
    head = Said(first, Statement(first.passage.line, first.passage.signature or first.passage.text))
    return next(reversed(account.aliases.values()), head).cite()


def became_alias(trace: Trace, _: list[Pair]) -> Iterator[Draft]:
    """An entry of its own now only points to another name."""
    if trace.shelf.is_unchanged or not trace.then.live or _alias_target(trace.then):
        return
    if (found := _alias_target(trace.now)) and found.fact not in trace.claim.literals:
        message = f"{trace.subject} is now an alias of {found.fact} in {places([found.said.source])}."
        evidence = [trace.then.live[0].cite(), found.said.cite()]
        yield Draft(Kind.ALIAS, str(trace.subject), ("of", found.fact), message, evidence)


def _alias_target(seen: Seen) -> Stated[str] | None:
    openings = (Said(excerpt, excerpt.statements[0]) for excerpt in seen.live if excerpt.statements)
    return next((Stated(found[1], said) for said in openings if (found := ALIAS_OF.match(said.statement.text))), None)


def deprecated(trace: Trace, _: list[Pair]) -> Iterator[Draft]:
    if trace.shelf.is_unchanged or SAYS_DEPRECATED.search(trace.claim.prose):
        return
    now = _deprecating(trace.now) + _deprecating(trace.left)
    if not now or any(excerpt.source not in trace.shelf.added for excerpt in _deprecating(trace.then)):
        return
    successor = successor_in(" ".join(statement.text for statement in now[0].statements))
    evidence = [excerpt.cite() for excerpt in trace.then.backing[:1]]
    evidence += [excerpt.cite(excerpt.facts.standing[Standing.DEPRECATED]) for excerpt in now[:QUOTED]]
    instead = f", in favour of {successor}" if successor else ""
    message = f"{trace.title} is now deprecated in {places(excerpt.source for excerpt in now)}{instead}."
    yield Draft(Kind.DEPRECATED, trace.title, (successor or "",), message, evidence)


def _deprecating(seen: Seen) -> list[Excerpt]:
    return [excerpt for excerpt in (*seen.definitions, *seen.remarks) if excerpt.is_deprecated]
