"""Where else a missing subject is documented: on the sheet's other pages, or on one from the index."""

from collections import Counter

from pipeline.bind.binding import Binding
from pipeline.bind.case import Case
from pipeline.bind.lookup import Lookup, Matches
from pipeline.judge import edits
from pipeline.judge.drafts import Draft
from pipeline.model.finding import Edit, Kind
from pipeline.model.source import Role, Status
from pipeline.model.urls import MASK
from pipeline.read.commands import subcommand
from pipeline.read.definitions import Definition
from pipeline.read.names import Type, is_distinctive


def follow_leads(draft: Draft, bindings: list[Binding], case: Case) -> None:
    """Point the finding to the page that defines most of its subjects, if any does. Its id stays."""
    missing = [lookup for binding in bindings for lookup in binding.lookups if lookup.is_missing]
    own = [lookup for lookup in missing if draft.kind is Kind.SOURCE_GONE or str(lookup.subject) == draft.subject]
    if not (found := [definition for lookup in own for definition in _definitions_elsewhere(lookup, case)]):
        return
    page = draft.found_at = Counter(definition.source for definition in found).most_common(1)[0][0]
    draft.hint = f"{'Its subjects are' if draft.kind is Kind.SOURCE_GONE else 'It is'} now documented at {page}."
    draft.evidence.append(next(definition for definition in found if definition.source == page).cite())
    sheet = case.sheet
    if draft.kind is Kind.SOURCE_GONE:
        draft.edits = edits.repoint(sheet, draft.subject, page)
        return
    numbers = sorted({binding.claim.place.section for binding in bindings if binding.claim.place})
    draft.edits = [
        Edit.citing(n, page, f'Add {page} to the sources of "{sheet.sections[n].id}".')
        for n in numbers
        if page not in sheet.sections[n].source_names and MASK not in page
    ]


def _definitions_elsewhere(lookup: Lookup, case: Case) -> list[Definition]:
    name, scope = lookup.subject.name, lookup.subject.scope
    if name.type is Type.CONCEPT or (name.type is Type.KEY and not is_distinctive(name)):
        return []
    for role in (Role.PAGE, Role.LEAD):
        others = [
            s.now
            for s in case.having(role)
            if s.now and s.name not in lookup.now.searched and s.status is not Status.GONE
        ]
        live = Matches([definition for document in others for definition in document.definitions(name)]).live
        in_scope = [found for found in live if not subcommand(found.scope) or found.scope == scope]
        if found := {d.source: d for d in in_scope if not d.is_weak or len(d.statements) > 1}:
            return list(found.values())
    return []
