"""Is the subject still there at all?"""

import re

from pipeline.judge import edits
from pipeline.judge.catalog import Excerpt
from pipeline.judge.drafts import QUOTED, Draft, places
from pipeline.judge.evidence import Trace
from pipeline.judge.renames import Rename, find_rename, is_negation
from pipeline.model.finding import Kind
from pipeline.read.facts.standing import Standing, successor_in
from pipeline.read.names import Type, is_distinctive
from pipeline.read.passages import CODE
from pipeline.read.words import squash, stems

STILL_DESCRIBED = 0.5  # the share of an entry's words that prose must keep to count as its new form
SAYS_IT_IS_GONE = re.compile(r"\b(?:removed|gone|no longer|renamed|replaced|dropped)\b", re.IGNORECASE)


def is_missing(trace: Trace) -> bool:
    """No source backs the subject now. After a definition, a passing mention does not."""
    if trace.now.live or not trace.now.backing:
        return not trace.now.backing
    name = trace.subject.name
    entries = [excerpt for excerpt in trace.then.live if not excerpt.passage.weak]
    if not entries or name.type in (Type.PATH, Type.KEY) or not is_distinctive(name):
        return False
    return not any(_describes(mention, entry) for mention in trace.now.mentions for entry in entries)


def _describes(mention: Excerpt, entry: Excerpt) -> bool:
    if any(entry.name.text in title for title in mention.passage.trail[-1:]):
        return True
    if any(name.type is entry.name.type for name in mention.passage.names):
        return False  # it is named in the entry of something else
    opening = next((s.stems for s in entry.statements if s.label != CODE and len(s.stems) > 1), frozenset())
    return len(opening & stems(mention.passage.text)) >= STILL_DESCRIBED * len(opening)


def absence(trace: Trace, whole_row: bool) -> Draft | None:
    """The finding for a missing subject. `whole_row` says that the row has no other subject left."""
    subject, old = str(trace.subject), trace.then.backing
    tombstones = trace.now.tombstones
    if old and (rename := find_rename(trace, old)):
        return renamed(trace, old, rename)
    if not old and not tombstones:
        return None if trace.shelf.blind else unsupported(trace)
    told = [excerpt.cite(excerpt.facts.standing[Standing.REMOVED]) for excerpt in tombstones]
    successor = successor_in(" ".join(statement.text for e in tombstones for statement in e.statements))
    if not old:
        message = f"The sheet lists {subject}, but {places(e.source for e in tombstones)} says that it was removed."
        draft = Draft(Kind.MISMATCH, subject, ("removed",), message, told)
    else:
        draft = Draft(
            Kind.REMOVED,
            subject,
            (),
            _removal(trace),
            [*(e.cite() for e in old[:QUOTED]), *told],
            weight=old[0].defines,
        )
        draft.evidence += [] if told else [excerpt.cite() for excerpt in trace.now.mentions[:2]]
    draft.hint = f"The docs point to {successor}." if successor else None
    draft.edits = edits.drop(trace.claim, trace.subject, whole_row)
    return draft


def says_so_itself(trace: Trace) -> bool:
    return bool(trace.now.tombstones and SAYS_IT_IS_GONE.search(trace.claim.prose))


def _removal(trace: Trace) -> str:
    subject, sources = trace.subject, [excerpt.source for excerpt in trace.then.backing]
    if trace.now.tombstones:
        return f"{subject} was removed, says {places(excerpt.source for excerpt in trace.now.tombstones)}."
    if trace.now.mentions:
        return f"{subject} is no longer defined in {places(sources)}; only a passing mention is left."
    if all(source in trace.shelf.left for source in sources) and trace.left.backing:
        return f"{subject} was backed only by {places(sources)}, which is no longer listed."
    if subject.name.type is Type.CONCEPT or trace.is_pinned:
        return f'The text that backed "{subject}" is gone from {places(sources)}.'
    return f"{subject} is gone from {places(sources)}."


def renamed(trace: Trace, old: list[Excerpt], rename: Rename) -> Draft:
    subject = str(trace.subject)
    if is_negation(trace.subject.name.text, rename.name):
        where = places([rename.excerpt.source])
        message = f"The default of {subject} has flipped: {where} now defines {rename.name} instead."
        return Draft(Kind.DEFAULT, subject, (rename.name,), message, [old[0].cite(), rename.excerpt.cite()])
    return Draft(
        Kind.RENAMED,
        subject,
        (rename.name, squash(" ".join(part.text for part in rename.excerpt.passage.parts))),
        f"{subject} was renamed to {rename.name} in {places([rename.excerpt.source])}.",
        [old[0].cite(), rename.excerpt.cite()],
        edits=edits.rename(trace.claim, trace.subject, rename.name),
    )


def unsupported(trace: Trace) -> Draft:
    subject = str(trace.subject)
    if trace.subject.name.type is Type.CONCEPT or trace.is_pinned:
        hint = "Add a source that covers it, or pin the row to a phrase or heading in config.yaml."
        return Draft(Kind.UNSUPPORTED, subject, (), f'No source has text that backs "{subject}".', hint=hint)
    hint = "Check its spelling, or add a source that documents it."
    return Draft(Kind.UNSUPPORTED, subject, (), f"No source says anything about {subject}.", hint=hint)
