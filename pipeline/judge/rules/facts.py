"""A fact about the subject has changed since the baseline. A row that states the new fact has no finding."""

import re
from collections.abc import Iterator

from pipeline.judge import edits
from pipeline.judge.changes import Account, Change, Fact, Pair, Said, accounts
from pipeline.judge.drafts import Draft, clip, listed, places
from pipeline.judge.evidence import Trace
from pipeline.judge.rules.conflicts import rival_choices, rival_defaults
from pipeline.model.finding import Evidence, Kind
from pipeline.read.defaults import STATED, Default
from pipeline.read.names import Type
from pipeline.read.standing import Standing, successor_in
from pipeline.read.statements import Statement
from pipeline.read.values import agree, value_of
from pipeline.read.words import enumerated

ALIAS_OF = re.compile(r"(?:\w+: )?(?:an? )?(?:\w+ )?alias (?:for|of) `([^`]+)`", re.IGNORECASE)  # "Alias for `/b`."
SAYS_DEPRECATED = re.compile(r"deprecat|obsolete", re.IGNORECASE)


def _grouped(pairs: list[Pair], fact: Fact) -> Iterator[tuple[Change, list[Pair]]]:
    """The same change in several sources is one finding."""
    groups: dict[tuple[str, ...], list[Pair]] = {}
    for pair in pairs:
        if change := pair.changes.get(fact):
            groups.setdefault((*change.lost, "→", *change.gained), []).append(pair)
    for group in groups.values():
        yield group[0].changes[fact], group


def _where(group: list[Pair]) -> str:
    return places(pair.now.source for pair in group)


def default_changed(trace: Trace, pairs: list[Pair]) -> Iterator[Draft]:
    for change, group in _grouped(pairs, "default"):
        old, new = (_default(a, keys) for a, keys in ((group[0].then, change.lost), (group[0].now, change.gained)))
        stated = [default for default, _ in trace.claim.facts(trace.subject).defaults]
        if any(agree(own.written, new[0].written) and own.condition == new[0].condition for own in stated):
            continue
        evidence = [
            excerpt.cite(statement)
            for pair in group[:3]
            for _, (excerpt, statement) in (
                _default(pair.then, change.lost),
                _default(pair.now, change.gained),
            )
        ]
        basis = (*change.lost, *old[0].condition, "→", *change.gained, *new[0].condition)
        message = f"The default of {trace.title} went from {_in_words(*old)} to {_in_words(*new)} in {_where(group)}."
        draft = Draft(Kind.DEFAULT, trace.title, basis, message, evidence, weight=bool(stated))
        if stated and not new[0].condition and not rival_defaults(trace):
            draft.edits = edits.set_default(trace.claim, new[0].written)
        yield draft


def _default(account: Account, keys: list[str]) -> tuple[Default, Said]:
    return next(item for item in account.defaults if value_of(item[0].written) in keys)


def _in_words(default: Default, said: Said) -> str:
    if default.condition:
        return '"' + clip(said[1].prose[default.at :].rstrip(".").replace("`", ""), 90) + '"'
    return default.written or '""'


def choices_changed(trace: Trace, pairs: list[Pair]) -> Iterator[Draft]:
    for change, group in _grouped(pairs, "choices"):
        lists = [account.choices for pair in group[:3] for account in (pair.then, pair.now) if account.choices]
        values = lists[-1][0].values
        if not group[0].then.choices and any(
            all(map(account.has, values)) for account in accounts(trace.then.live).values()
        ):
            continue  # another source listed them all along
        stated = trace.claim.facts(trace.subject).choices
        if stated and {value.lower() for value in stated[0].values} == {value.lower() for value in values}:
            continue
        message = f"The choices of {trace.title} {_gained_and_lost(change)} in {_where(group)}."
        evidence = [excerpt.cite(statement) for _, (excerpt, statement) in lists]
        draft = Draft(Kind.CHOICES, trace.title, (*change.lost, "→", *change.gained), message, evidence, bool(stated))
        if stated and not rival_choices(trace):
            draft.edits = edits.set_choices(trace.claim, trace.subject, values)
        yield draft


def aliases_changed(trace: Trace, pairs: list[Pair]) -> Iterator[Draft]:
    known = (
        {alias for account in accounts(trace.then.definitions).values() for alias in account.aliases} if pairs else ()
    )
    for change, group in _grouped(pairs, "aliases"):
        change = Change("aliases", [alias for alias in change.gained if alias not in known], change.lost)
        stated = {
            *trace.claim.facts(trace.subject).aliases,
            *trace.claim.literals,
            *(s.name.text for s in trace.claim.subjects),
        }
        if stated.issuperset(change.gained) and stated.isdisjoint(change.lost) and (change.gained or not change.lost):
            continue
        evidence = [_names_of(account) for pair in group[:3] for account in (pair.then, pair.now)]
        noun = "key" if trace.subject.name.type is Type.KEY else "alias"
        message = f"{trace.title} {_gained_and_lost(change, noun)} in {_where(group)}."
        weight = not stated.isdisjoint(change.lost)
        yield Draft(Kind.ALIAS, trace.title, (*change.lost, "→", *change.gained), message, evidence, weight)


def _names_of(account: Account) -> Evidence:
    """Where the aliases are stated; with none, the start of the entry."""
    first = account.excerpts[0]
    excerpt, statement = next(reversed(account.aliases.values()), (first, None))
    return excerpt.cite(statement or Statement(first.passage.line, first.passage.signature or first.passage.text))


def became_alias(trace: Trace, _: list[Pair]) -> Iterator[Draft]:
    """An entry of its own now only points to another name."""
    if trace.shelf.is_unchanged or not trace.then.live:
        return
    then, now = (
        [(e, s, found[1]) for e in seen.live for s in e.statements[:1] if (found := ALIAS_OF.match(s.text))]
        for seen in (trace.then, trace.now)
    )
    if now and not then and now[0][2] not in trace.claim.literals:
        excerpt, statement, target = now[0]
        message = f"{trace.subject} is now an alias of {target} in {places([excerpt.source])}."
        yield Draft(
            Kind.ALIAS,
            str(trace.subject),
            ("of", target),
            message,
            [trace.then.live[0].cite(), excerpt.cite(statement)],
        )


def _gained_and_lost(change: Change, noun: str = "") -> str:
    phrases = []
    for verb, values in (("gained", change.gained), ("lost", change.lost)):
        plural = noun + ("es" if noun.endswith("s") else "s")
        label = f"the {plural if len(values) > 1 else noun} " if noun else ""
        phrases += [f"{verb} {label}{clip(listed(values), 120)}"] if values else []
    return " and ".join(phrases)


def deprecated(trace: Trace, _: list[Pair]) -> Iterator[Draft]:
    if trace.shelf.is_unchanged:
        return
    then, now = (
        [e for e in excerpts if e.may_state_facts and Standing.DEPRECATED in e.facts.standing]
        for excerpts in (
            [e for e in (*trace.then.definitions, *trace.then.remarks) if e.source not in trace.shelf.added],
            [e for seen in (trace.now, trace.left) for e in (*seen.definitions, *seen.remarks)],
        )
    )
    if then or not now or SAYS_DEPRECATED.search(trace.claim.prose):
        return
    successor = successor_in(" ".join(statement.text for statement in now[0].statements))
    evidence = [excerpt.cite() for excerpt in trace.then.backing[:1]]
    evidence += [excerpt.cite(excerpt.facts.standing[Standing.DEPRECATED]) for excerpt in now[:3]]
    instead = f", in favour of {successor}" if successor else ""
    message = f"{trace.title} is now deprecated in {places(e.source for e in now)}{instead}."
    yield Draft(Kind.DEPRECATED, trace.title, (successor or "",), message, evidence)


def fact_in_prose(trace: Trace, pairs: list[Pair], old: Statement, new: Statement) -> tuple[Kind, str] | None:
    """Names what the net has caught, when a sentence and its successor differ in a default or in a list."""
    reported = {fact for pair in pairs for fact in pair.changes}
    if old.default and "default" not in reported and not old.default.condition:
        stated = STATED.search(new.text)
        now = new.default.written if new.default else clip(new.text[stated.end() :].strip(".)"), 60) if stated else None
        if (
            now
            and not agree(old.default.written, now)
            and old.default.written not in new.text.replace("`", " ").split()
        ):
            return Kind.DEFAULT, f"The default of {trace.title} went from {old.default.written} to {now}"
    before, after = (enumerated(statement.text) for statement in (old, new))
    row_lists_them = sum(item.lower() in trace.claim.prose.lower() for item in before) >= 2
    if before != after and len(before & after) >= 2 and row_lists_them and "choices" not in reported:
        change = Change("choices", sorted(after - before), sorted(before - after))
        return Kind.CHOICES, f"The list for {trace.title} {_gained_and_lost(change)}"
    return None
