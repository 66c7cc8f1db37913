"""Judging one row: rules put names on the changes tied to it, and what they leave is `reworded` or `touched`."""

from collections.abc import Iterator, Mapping

from pipeline.bind.binding import Binding
from pipeline.bind.grounds import Grounds
from pipeline.bind.lookup import Lookup
from pipeline.diff.changes import Change
from pipeline.judge import upkeep
from pipeline.judge.drafts import Draft, digest
from pipeline.judge.ledger import Tie
from pipeline.judge.rules import facts, lagging, presence, quoted, wording
from pipeline.judge.rules.table import PARENT_RULES, ROW_RULES, Rule
from pipeline.model.finding import Kind
from pipeline.read.names import Type

LOOSE = (Type.CONCEPT, Type.WORD, Type.PATH)  # docs write these in so many ways that one may not be found by name


def drafts_for(binding: Binding, ties: Mapping[Change, Tie], grounds: Grounds) -> list[Draft]:
    drafts, unnamed = apply_rules(binding, ties, grounds)
    return [*drafts, *quoted.unknown_names(binding), *_by_decision(binding, unnamed, grounds)]


def apply_rules(
    binding: Binding, ties: Mapping[Change, Tie], grounds: Grounds
) -> tuple[list[Draft], dict[Change, Tie]]:
    """What the rules find, and the changes that neither they nor the row's own words account for."""
    diff, drafts, vanished = binding.sources.diff, [], 0
    named: set[Change] = set()
    for lookup in binding.judged:
        found = subject_drafts(binding, lookup, ROW_RULES, grounds)
        has_vanished = lookup.is_missing or any(draft.kind is Kind.RENAMED for draft in found)
        left = {source for draft in found for source in draft.departed_from}
        shown_whole = (old for old in lookup.then.definitions if has_vanished or old.source in left)
        named.update(diff.changes_in(statement for definition in shown_whole for statement in definition.statements))
        named.update(facts.named_by_facts(binding.claim, lookup, diff) if ties else ())
        drafts += found
        vanished += has_vanished
    for parent in binding.parents():
        drafts += [] if parent.is_missing else subject_drafts(binding, parent, PARENT_RULES, grounds)
    if any(lookup.then.backing for lookup in binding.lookups):
        ties = {} if vanished == len(binding.judged) else ties
    elif not binding.is_confirmed:  # a new subject's own text is no news to its row, and an invented one has none
        is_invented = any(lookup.is_missing and lookup.subject.name.type not in LOOSE for lookup in binding.lookups)
        ties = {} if is_invented else {c: tie for c, tie in ties.items() if tie is Tie.SUPPORT or c.then}
    return drafts, {c: tie for c, tie in ties.items() if c not in named and not wording.has_caught_up(binding.claim, c)}


def subject_drafts(binding: Binding, lookup: Lookup, rules: tuple[Rule, ...], grounds: Grounds) -> list[Draft]:
    claim, sources = binding.claim, binding.sources
    if not lookup.is_missing:
        drafts = [draft for rule in rules for draft in rule(claim, lookup, sources.diff)]
        return [draft for draft in drafts if draft.kind is Kind.RENAMED] or drafts
    leaned_on = {statement.source for statement in lookup.then.backing}
    if leaned_on and leaned_on <= sources.gone:
        return [upkeep.source_gone(grounds.sources[name]) for name in sorted(leaned_on)]
    if presence.says_so_itself(claim, lookup) or (sources.is_blind and not leaned_on and not lookup.now.tombstones):
        return []
    return [presence.absence(claim, lookup, sources.diff, all(each.is_missing for each in binding.judged))]


def _by_decision(binding: Binding, ties: dict[Change, Tie], grounds: Grounds) -> Iterator[Draft]:
    """Changes that a person has accepted stay under that decision, and only the others are open."""
    for finding_id, shown in binding.accepted.items():
        if seen := {change: tie for change, tie in ties.items() if digest(change.key) in shown}:
            draft = wording.reworded(binding, seen, grounds.known_as)
            draft.known_as = finding_id
            ties = {change: tie for change, tie in ties.items() if change not in seen}
            yield draft
    if ties:
        draft = wording.reworded(binding, ties, grounds.known_as)
        yield draft if draft.kind is Kind.TOUCHED else lagging.as_conflict(draft, binding, ties)
