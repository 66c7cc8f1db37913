"""A fact about the subject has changed. A row that states the new fact has no finding."""

import re
from collections import defaultdict
from collections.abc import Iterator

from pipeline.bind.backing import Backing
from pipeline.bind.row import Row
from pipeline.diff.changes import Change, Event
from pipeline.diff.compare import Diff
from pipeline.diff.fact_changes import Fact, FactChange
from pipeline.diff.minor_changes import Wording
from pipeline.judge import restate
from pipeline.judge.deprecations import definitions_deprecated, deprecating
from pipeline.judge.lint.command_lines import matched_lines
from pipeline.judge.lint.conflicts import rival_choices, rival_defaults
from pipeline.judge.restate import repeats
from pipeline.judge.rule_findings import QUOTED, Finding, gained_and_lost, paired, places
from pipeline.model.finding import Evidence, Kind
from pipeline.model.splices import occurrences
from pipeline.patterns import regex
from pipeline.read.commands import cite_usage, usages_of
from pipeline.read.definitions import Definition
from pipeline.read.facts.arguments import same_arguments
from pipeline.read.facts.defaults import Default
from pipeline.read.facts.values import agree, value_of
from pipeline.read.heads import CODE_SPAN
from pipeline.read.names import Type
from pipeline.read.sources import Sources
from pipeline.read.statements import Statement
from pipeline.read.words import words
from pipeline.usage.matcher import newly_required

ALIAS_OF = regex(r"(?:\w+: )?(?:an? )?(?:\w+ )?alias (?:for|of) `([^`]+)`", re.IGNORECASE)  # "Alias for `/b`."


def _groups(then: Backing, now: Backing, diff: Diff, fact: Fact) -> list[list[FactChange]]:
    """The changes to one fact of a subject, grouped so that the same change in several sources makes one finding."""
    groups = defaultdict(list)
    for definition in () if now.is_missing else then.definitions:
        for change in diff.facts_of(definition):
            if change.fact is fact:
                groups[change.basis].append(change)
    return list(groups.values())


def named_by_facts(row: Row, then: Backing, now: Backing, diff: Diff) -> Iterator[Change]:
    """The changes that say no more than a finding of these rules quotes, or than the row already says."""
    is_admitted = bool(row.admitted(now.subject))
    for changed in (each for fact in Fact for group in _groups(then, now, diff, fact) for each in group):
        changes = diff.changes_in([*changed.then.statements, *changed.now.statements])
        yield from (change for change in changes if _says_no_more(change, changed))
    said = [s for found in definitions_deprecated(then, now) for s in deprecating(found)[: 1 if is_admitted else None]]
    said += [alias[1]] if (alias := _new_alias_target(then, now)) else []
    yield from (change for change in diff.changes_in(said) if set(change.now) <= set(said))


def _says_no_more(change: Change, changed: FactChange) -> bool:
    values, first = changed.lost + changed.gained, change.statements[0]
    if change.event is Event.EDITED and first.is_head:
        was, is_now = first.passage, change.now[0].passage
        is_a_new_list = changed.fact is Fact.CHOICES and not changed.then.facts.choices
        return is_a_new_list or (changed.fact is not Fact.DEFAULT and same_arguments(was, is_now))
    if changed.fact is Fact.DEFAULT and any(s.default and s.default.condition for s in change.statements):
        return True  # the condition is part of the fact
    old, new = Wording(change.then, values), Wording(change.now, values)
    is_in_place = change.event not in (Event.MOVED, Event.REORDERED)
    return is_in_place and all(map(new.says, change.then)) and all(map(old.says, change.now))


def _where(group: list[FactChange]) -> str:
    return places(change.now.source for change in group)


def default_changed(row: Row, then: Backing, now: Backing, diff: Diff) -> Iterator[Finding]:
    claimed = [default for default, _ in row.facts(now.subject).defaults]
    for group in _groups(then, now, diff, Fact.DEFAULT):
        sides = [(_default(change.then, change.lost), _default(change.now, change.gained)) for change in group]
        (old, _), (new, _) = sides[0]
        if any(agree(own.written, new.written) and own.condition == new.condition for own in claimed):
            continue
        was, is_now = (default.written or '""' for default in (old, new))
        how = "has changed" if old.condition or new.condition else f"went from {was} to {is_now}"
        message = f"The default of {now.title} {how} in {_where(group)}."
        evidence = paired([statement.cite_with_head() for _, statement in both] for both in sides[:QUOTED])
        finding = Finding(Kind.DEFAULT, now.title, (*old.condition, *group[0].basis, *new.condition), message, evidence)
        speaks_of_it = repeats(row, [old.written]) or "default" in words(CODE_SPAN.sub("", row.prose))
        finding.is_mild = not (claimed or speaks_of_it)
        if not (finding.is_mild or new.condition or rival_defaults(now)):
            is_passed = occurrences(row.cmd, old.written)  # such a line means that value, whatever the default is
            swaps = [] if claimed or is_passed else [(old.written, new.written)]
            finding.edits = restate.set_default(row, new.written) or restate.swap_values(row, swaps)
        yield finding


def _default(definition: Definition, among: tuple[str, ...]) -> tuple[Default, Statement]:
    return next(stated for stated in definition.facts.defaults if value_of(stated[0].written) in among)


def choices_changed(row: Row, then: Backing, now: Backing, diff: Diff) -> Iterator[Finding]:
    claimed = row.choices(now.subject)
    for group in _groups(then, now, diff, Fact.CHOICES):
        change = group[0]
        assert change.now.facts.choices
        offered = change.now.facts.choices[0]
        if not change.then.facts.choices and any(all(map(found.has, offered.values)) for found in then.live):
            continue  # another source listed them all along
        if claimed and claimed.lowered == offered.lowered:
            continue
        message = f"The choices of {now.title} {gained_and_lost(change.lost, change.gained)} in {_where(group)}."
        evidence = paired([_list_of(each.then), _list_of(each.now)] for each in group[:QUOTED])
        finding = Finding(Kind.CHOICES, now.title, change.basis, message, evidence)
        is_listed = len(set(map(str.lower, row.listed or row.literals)) & offered.lowered) > (1 if row.listed else 2)
        finding.is_mild = not (claimed or is_listed or repeats(row, change.lost) or now.subject.value in change.lost)
        if not rival_choices(now) and (claimed or repeats(row, change.lost)):
            finding.edits = restate.set_choices(row, now.subject, offered.values, change.lost)
        yield finding


def _list_of(definition: Definition) -> Evidence:
    return (definition.facts.choices[1] if definition.facts.choices else definition.head).cite_with_head()


def aliases_changed(row: Row, then: Backing, now: Backing, diff: Diff) -> Iterator[Finding]:
    for group in _groups(then, now, diff, Fact.ALIASES):
        known = {alias for definition in then.definitions for alias in definition.facts.aliases}
        lost, gained = [*group[0].lost], [alias for alias in group[0].gained if alias not in known]
        claimed = {*row.facts(now.subject).aliases, *row.literals, *(s.name.text for s in row.subjects)}
        names_a_lost_one = not claimed.isdisjoint(lost)
        if (gained and claimed.issuperset(gained) and not names_a_lost_one) or not (gained or lost):
            continue
        nouns = ("the key", "the keys") if now.subject.name.type is Type.KEY else ("the alias", "the aliases")
        message = f"{now.title} {gained_and_lost(lost, gained, *nouns)} in {_where(group)}."
        if now.title in lost and gained:
            message = f"{now.subject} now means {gained[0]} in {_where(group)}, and no longer {now.title}."
        evidence = paired([_names_of(change.then), _names_of(change.now)] for change in group[:QUOTED])
        basis, edits = (*lost, "→", *gained), restate.replace_aliases(row, now.subject, lost, gained, diff.before)
        yield Finding(Kind.ALIAS, now.title, basis, message, evidence, edits=edits, is_mild=not names_a_lost_one)


def _names_of(definition: Definition) -> Evidence:
    """Where the aliases are stated; with none, the head of the entry."""
    return next(reversed(definition.facts.aliases.values()), definition.head).cite()


def became_alias(row: Row, then: Backing, now: Backing, _: Diff) -> Iterator[Finding]:
    """A finding if the subject's entry has begun to say that it is an alias of another name."""
    if (found := _new_alias_target(then, now)) and found[0] not in row.literals:
        target, statement = found
        message = f"{now.subject} is now an alias of {target} in {places([statement.source])}."
        evidence = paired([[then.live[0].cite(), statement.cite_with_head()]])
        yield Finding(Kind.ALIAS, str(now.subject), ("of", target), message, evidence)


def _new_alias_target(then: Backing, now: Backing) -> tuple[str, Statement] | None:
    def target(side: Backing) -> tuple[str, Statement] | None:
        openings = (statement for definition in side.live for statement in definition.statements[1:2])
        return next(((found[1], s) for s in openings if (found := ALIAS_OF.match(s.text))), None)

    return target(now) if then.live and not target(then) else None


def became_required(row: Row, then: Backing, now: Backing, diff: Diff) -> Iterator[Finding]:
    new_helps = [source for source in diff.now if source.is_help]
    old_helps = [source for source in diff.then if source.is_help]
    if row.is_prose or not (old_helps and new_helps) or old_helps == new_helps:
        return
    old, new = (Sources(helps[0].program, helps) for helps in (old_helps, new_helps))
    for _, command, found in matched_lines(row, new):
        usages = usages_of(new)[command.program]
        for option in newly_required(command, usages_of(old).get(command.program, {}), usages):
            path = (command.program, *found.path)
            message = f"`{' '.join(path)}` now requires `{option.name}`, which the row leaves out."
            evidence = [*cite_usage(old, path), *cite_usage(new, path)]
            yield Finding(Kind.MISMATCH, " ".join(path), ("required", option.name), message, evidence)
