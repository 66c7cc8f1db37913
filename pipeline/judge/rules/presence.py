"""The finding for a subject that no source backs now."""

from pipeline.bind.claims import Claim
from pipeline.bind.lookup import Lookup
from pipeline.diff.compare import Diff
from pipeline.judge import edits
from pipeline.judge.drafts import QUOTED, Draft, paired, places
from pipeline.judge.rules.renames import rename_of, renamed
from pipeline.model.finding import Evidence, Kind
from pipeline.read.facts.standing import Standing, successor_in
from pipeline.read.names import Type


def says_so_itself(claim: Claim, lookup: Lookup) -> bool:
    return bool(lookup.now.tombstones) and Standing.REMOVED in claim.admitted(lookup.subject)


def absence(claim: Claim, lookup: Lookup, diff: Diff, is_whole_row: bool) -> Draft:
    """`is_whole_row` says that the row has no other subject left."""
    subject, old, tombstones = str(lookup.subject), lookup.then.backing, lookup.now.tombstones
    if old and (rename := rename_of(lookup, diff)):
        return renamed(claim, lookup, rename)
    if not old and not tombstones:
        return unsupported(lookup)
    told = [definition.standing[Standing.REMOVED].cite_with_head() for definition in tombstones]
    if old:
        evidence = [*paired(_then_and_now(lookup, diff)), *told]
        draft = Draft(Kind.REMOVED, subject, (), _removal(lookup), evidence, weight=bool(lookup.then.described))
        draft.evidence += [] if told or not lookup.then.live else [m.cite() for m in lookup.now.mentions[:2]]
    else:
        message = f"The sheet lists {subject}, but {places(e.source for e in told)} says that it was removed."
        draft = Draft(Kind.MISMATCH, subject, ("removed",), message, told)
    successor = successor_in(" ".join(statement.text for found in tombstones for statement in found.statements))
    draft.hint = f"The docs point to {successor}." if successor else None
    draft.edits = edits.drop(claim, lookup.subject, is_whole_row)
    return draft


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
