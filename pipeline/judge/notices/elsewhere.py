"""Where else a missing subject is documented: on the sheet's other pages, or on one from the index."""

from collections import Counter
from collections.abc import Iterable, Sequence

from pipeline.bind.backing import Backing
from pipeline.bind.subjects import Subject
from pipeline.judge import edits
from pipeline.model.finding import Edit, FindingReport, Kind
from pipeline.model.sheet import Sheet
from pipeline.model.tokens import MASK
from pipeline.read.commands import subcommand
from pipeline.read.definitions import Definition, all_definitions
from pipeline.read.names import Type, is_distinctive
from pipeline.read.sources import Source

Pages = Sequence[Sequence[Source]]  # in groups: the sheet's own, then those from the index


def point_elsewhere(finding: FindingReport, missing: Iterable[tuple[Subject, Pages]], sheet: Sheet) -> None:
    """Point the finding to the page that defines most of its subjects, if any does. Each comes with where to look."""
    own = [each for each in missing if finding.kind is Kind.SOURCE_GONE or str(each[0]) == finding.subject]
    if not (found := [definition for each in own for definition in _definitions_elsewhere(*each)]):
        return
    page = finding.found_at = Counter(definition.source for definition in found).most_common(1)[0][0]
    finding.hint = f"{'Its subjects are' if finding.kind is Kind.SOURCE_GONE else 'It is'} now documented at {page}."
    finding.evidence.append(next(definition for definition in found if definition.source == page).cite())
    if finding.kind is Kind.SOURCE_GONE:
        finding.edits = edits.repoint(sheet, finding.subject, page)
        return
    finding.edits = [
        Edit.citing(number, page, f'Add {page} to the sources of "{section.id}".')
        for number, section in enumerate(sheet.sections)
        if any(row.section == section.id for row in finding.rows) and page not in section.source_names
        if MASK not in page
    ]


def _definitions_elsewhere(subject: Subject, pages: Pages) -> list[Definition]:
    name, scope = subject.name, subject.scope
    if name.type is Type.CONCEPT or (name.type is Type.KEY and not is_distinctive(name)):
        return []
    for sources in pages:
        live = Backing(subject, all_definitions(sources, name)).live
        in_scope = [found for found in live if not subcommand(found.scope) or found.scope == scope]
        if found := {d.source: d for d in in_scope if not d.is_weak or len(d.statements) > 1}:
            return list(found.values())
    return []
