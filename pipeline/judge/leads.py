"""Where else a missing subject is documented: on the sheet's other pages, or on one from the index."""

from collections import Counter

from pipeline.bind.case import Case
from pipeline.bind.lookup import Matches
from pipeline.bind.subjects import Subject
from pipeline.judge import edits
from pipeline.judge.drafts import Draft
from pipeline.judge.judged import JudgedRow
from pipeline.model.finding import Edit, Kind
from pipeline.model.source import Role, Status
from pipeline.model.urls import MASK
from pipeline.read.commands import subcommand
from pipeline.read.definitions import Definition
from pipeline.read.names import Type, is_distinctive


def follow_leads(draft: Draft, rows: list[JudgedRow], case: Case) -> None:
    """Point the finding to the page that defines most of its subjects, if any does. Its id stays."""
    missing = [(subject, row.searched) for row in rows for subject in row.missing]
    own = [each for each in missing if draft.kind is Kind.SOURCE_GONE or str(each[0]) == draft.subject]
    if not (found := [definition for each in own for definition in _definitions_elsewhere(*each, case)]):
        return
    page = draft.found_at = Counter(definition.source for definition in found).most_common(1)[0][0]
    draft.hint = f"{'Its subjects are' if draft.kind is Kind.SOURCE_GONE else 'It is'} now documented at {page}."
    draft.evidence.append(next(definition for definition in found if definition.source == page).cite())
    sheet = case.sheet
    if draft.kind is Kind.SOURCE_GONE:
        draft.edits = edits.repoint(sheet, draft.subject, page)
        return
    numbers = sorted({row.claim.place.section for row in rows if row.claim.place})
    draft.edits = [
        Edit.citing(n, page, f'Add {page} to the sources of "{sheet.sections[n].id}".')
        for n in numbers
        if page not in sheet.sections[n].source_names and MASK not in page
    ]


def _definitions_elsewhere(subject: Subject, searched: list[str], case: Case) -> list[Definition]:
    name, scope = subject.name, subject.scope
    if name.type is Type.CONCEPT or (name.type is Type.KEY and not is_distinctive(name)):
        return []
    for role in (Role.PAGE, Role.LEAD):
        others = [s.now for s in case.having(role) if s.now and s.name not in searched and s.status is not Status.GONE]
        live = Matches([definition for document in others for definition in document.definitions(name)]).live
        in_scope = [found for found in live if not subcommand(found.scope) or found.scope == scope]
        if found := {d.source: d for d in in_scope if not d.is_weak or len(d.statements) > 1}:
            return list(found.values())
    return []
