"""Where else a missing subject is documented: on the sheet's other pages, or on one from the index."""

from collections import Counter

from pipeline.judge import edits
from pipeline.judge.catalog import Excerpt
from pipeline.judge.drafts import Draft
from pipeline.judge.evidence import Trace, look_up
from pipeline.judge.shelf import Library
from pipeline.model.finding import Edit, Kind
from pipeline.model.source import Role, Status
from pipeline.read.names import Type, is_distinctive


def follow_leads(draft: Draft, traces: list[Trace], library: Library) -> None:
    """Point the finding to the page that defines most of its subjects, if any does. Its id stays."""
    found = [excerpt for trace in traces for excerpt in _definitions_elsewhere(trace, library)]
    if not found:
        return
    page = Counter(excerpt.source for excerpt in found).most_common(1)[0][0]
    draft.found_at = page
    draft.hint = f"{'Its subjects are' if draft.kind is Kind.SOURCE_GONE else 'It is'} now documented at {page}."
    draft.evidence.append(next(excerpt for excerpt in found if excerpt.source == page).cite())
    sheet = library.case.sheet
    if draft.kind is Kind.SOURCE_GONE:
        draft.edits = edits.repoint(sheet, draft.subject, page)
        return
    numbers = sorted({trace.claim.place.section for trace in traces if trace.claim.place})
    draft.edits = [
        Edit(
            action="append",
            path=["sections", n, "sources"],
            value=page,
            summary=f'Add {page} to the sources of "{sheet.sections[n].id}".',
        )
        for n in numbers
        if page not in sheet.sections[n].source_names
    ]


def _definitions_elsewhere(trace: Trace, library: Library) -> list[Excerpt]:
    subject, case = trace.subject, library.case
    searched = {catalog.text.source for catalog in trace.shelf.now}
    if subject.name.type is Type.CONCEPT or (subject.name.type is Type.KEY and not is_distinctive(subject.name)):
        return []
    for role in (Role.PAGE, Role.LEAD):
        sources = [s for s in case.having(role) if s.name not in searched and s.status is not Status.GONE]
        live = look_up(subject, [library.catalog(source.now) for source in sources if source.now]).live
        in_scope = [
            e for e in live if subject.name.type is not Type.FLAG or " " not in e.scope or e.scope == subject.scope
        ]
        if found := {e.source: e for e in in_scope if not e.passage.weak or e.passage.parts}:
            return list(found.values())
    return []
