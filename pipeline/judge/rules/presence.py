"""The finding for a subject that no source backs now."""

from pipeline.bind.claims import Claim
from pipeline.bind.lookup import Lookup
from pipeline.diff.compare import Diff
from pipeline.diff.entries import RELATED
from pipeline.judge import edits
from pipeline.judge.drafts import QUOTED, Draft, listed, paired, places
from pipeline.judge.rules.renames import rename_of, renamed
from pipeline.model.finding import Evidence, Kind
from pipeline.read.facts.standing import Standing, successor_in
from pipeline.read.names import Type
from pipeline.read.statements import Statement
from pipeline.read.words import likeness

MOST_NEWCOMERS = 500  # to look at for each removal


def says_so_itself(claim: Claim, lookup: Lookup) -> bool:
    return bool(lookup.now.tombstones) and Standing.REMOVED in claim.admitted(lookup.subject)


def absence(claim: Claim, lookup: Lookup, diff: Diff, is_whole_row: bool) -> Draft:
    """`is_whole_row` says that the row has no other subject left."""
    subject, old, tombstones = str(lookup.subject), lookup.then.backing, lookup.now.tombstones
    if old and (rename := rename_of(lookup, diff)):
        return renamed(claim, lookup, rename)
    if not old and not tombstones and lookup.now.elsewhere:
        return _misplaced(lookup)
    if not old and not tombstones:
        return unsupported(lookup)
    told = [definition.standing[Standing.REMOVED].cite_with_head() for definition in tombstones]
    if old and not tombstones and (lagging := _lagging(lookup, diff)):
        moved, lags = (places(s.source for s in side) for side in (old, lagging))
        message = f"{subject} is gone from {moved}, but {lags} still speaks of it."
        draft = Draft(Kind.CONFLICT, subject, ("left",), message, paired(_then_and_now(lookup, diff)))
        draft.evidence += [statement.cite() for statement in lagging[:QUOTED]]
        draft.departed_from = sorted({statement.source for statement in old})
    elif old:
        evidence = [*paired(_then_and_now(lookup, diff)), *told]
        draft = Draft(Kind.REMOVED, subject, (), _removal(lookup), evidence, weight=bool(lookup.then.described))
        draft.evidence += [] if told or not lookup.then.live else [m.cite() for m in lookup.now.mentions[:2]]
    else:
        message = f"The sheet lists {subject}, but {places(e.source for e in told)} says that it was removed."
        draft = Draft(Kind.MISMATCH, subject, ("removed",), message, told)
    successor = successor_in(" ".join(statement.text for found in tombstones for statement in found.statements))
    draft.hint = f"The docs point to {successor}." if successor else _likely_successor(claim, lookup, diff)
    draft.edits = edits.drop(claim, lookup.subject, is_whole_row)
    return draft


def _likely_successor(claim: Claim, lookup: Lookup, diff: Diff) -> str | None:
    """A newcomer of its type that is described in words of the row. Too unsure for an edit, but worth a look."""
    kin = (each for each in diff.arrivals[:MOST_NEWCOMERS] if each.name.type is lookup.subject.name.type)
    alike = {
        each.name.text: max((likeness(claim.stems, s.stems) for s in each.definition.statements[1:3]), default=0)
        for each in kin
        if each.name != lookup.subject.name
    }
    best = max(alike, key=alike.__getitem__, default=None)
    return f"The new {best} may have taken its place." if best and alike[best] >= RELATED else None


def _lagging(lookup: Lookup, diff: Diff) -> list[Statement]:
    """After it has left the help: prose that explains it as before, in a source that never defined it."""
    if not any(definition.origin.is_help for definition in lookup.then.described):
        return []
    defined_in = {definition.source for definition in lookup.then.live}
    prose = (s for s in lookup.now.in_passing if s.source not in defined_in and not s.is_code)
    return [statement for statement in prose if not diff.changes_in([statement])]


def _misplaced(lookup: Lookup) -> Draft:
    subject, found = lookup.subject, lookup.now.elsewhere
    if subject.name.type is Type.FLAG:
        owners = listed(definition.scope for definition in found)
        message = f"The help of {subject.scope} has no {subject.name.text}; that is a flag of {owners}."
    else:
        message = (
            f"{subject} is set on its own only in an example; {places([found[0].source])} defines {found[0].name.text}."
        )
    return Draft(Kind.MISMATCH, str(subject), ("misplaced",), message, [each.cite() for each in found[:QUOTED]])


def _then_and_now(lookup: Lookup, diff: Diff) -> list[list[Evidence]]:
    if lookup.then.live:
        return [[quote] for quote in lookup.then.cite(QUOTED)]
    return [[s.cite() for s in (mention, diff.successor(mention)) if s] for mention in lookup.then.mentions[:QUOTED]]


def _removal(lookup: Lookup) -> str:
    subject, sources = lookup.subject, [statement.source for statement in lookup.then.backing]
    if lookup.now.tombstones:
        return f"{subject} was removed, says {places(definition.source for definition in lookup.now.tombstones)}."
    if lookup.now.mentions:
        return f"{subject} is no longer defined in {places(sources)}; only a passing mention is left."
    if lookup.now.searched.isdisjoint(sources):
        return f"{subject} was backed only by {places(sources)}, which is no longer listed."
    if subject.name.type is Type.CONCEPT or lookup.is_pinned:
        return f'The text that backed "{subject}" is gone from {places(sources)}.'
    return f"{subject} is gone from {places(sources)}."


def unsupported(lookup: Lookup) -> Draft:
    subject = str(lookup.subject)
    if lookup.subject.name.type is Type.CONCEPT or lookup.is_pinned:
        hint = "Add a source that covers it, or pin the row to a phrase or heading in config.yaml."
        return Draft(Kind.UNSUPPORTED, subject, (), f'No source has text that backs "{subject}".', hint=hint)
    hint = "Check its spelling, or add a source that documents it."
    return Draft(Kind.UNSUPPORTED, subject, (), f"No source says anything about {subject}.", hint=hint)
