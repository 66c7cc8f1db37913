"""Judging what belongs to no row: ledes and notes, new subjects, and the changes that no row rests on."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from pipeline.bind.binding import notes_of
from pipeline.bind.grounds import Grounds, digest_of
from pipeline.bind.sections import SectionData
from pipeline.bind.sources import Sources, all_sources
from pipeline.judge import upkeep
from pipeline.judge.judged import JudgedRest, JudgedRow, JudgedSection, Results
from pipeline.judge.ledger import Ledger
from pipeline.judge.notices.new import new_subjects, newly_mentioned
from pipeline.judge.notices.other_changes import other_changes
from pipeline.judge.notices.undefined_flags import undefined_flags
from pipeline.judge.rows import subject_drafts
from pipeline.judge.rules.table import NOTE_RULES
from pipeline.model.finding import Kind
from pipeline.model.sheet import Prose

# Among more sources, those that have not changed are not searched for a copy of what came or went in the others.
# That would take seconds, and could only spare a notice.
MOST_COMPARED = 100


class Rest(NamedTuple):
    grounds: Grounds  # of the whole sheet
    sections: Sequence[SectionData]
    prose: Sequence[Prose]

    def judged(self, sections: Sequence[JudgedSection], digests: Sequence[str], results: Results) -> JudgedRest:
        """`digests` are the sections' fingerprints."""
        sources = [source.fingerprint for source in self.grounds.sources.values()]
        whole = digest_of(self.grounds.terms.fingerprint, digests, sources, self.prose)
        return results(JudgedRest, whole, partial(self._judged, sections))

    def _judged(self, sections: Sequence[JudgedSection]) -> JudgedRest:
        """The notices are what the sources have, since the baseline, that the sheet does not."""
        sources, claims = all_sources(self.grounds), [row.claim for section in sections for row in section.rows]
        changed = sources if len(sources.now) <= MOST_COMPARED else _changed_part(sources)
        ledger = Ledger(mark for section in sections for mark in section.tied)
        notices = [
            *new_subjects(changed, self.sections, claims),
            *newly_mentioned(changed, claims),
            *undefined_flags(sources),
            *upkeep.new_pages(self.grounds),
            *other_changes(changed, ledger),
        ]
        return JudgedRest(list(self._notes(sources)), notices)

    def _notes(self, sources: Sources) -> Iterator[JudgedRow]:
        """Each gets a finding of its own, so that it is not closed by mending a row with the same subject."""
        for label, note in notes_of(self.prose, sources):
            drafts = [
                each for lookup in note.lookups for each in subject_drafts(note, lookup, NOTE_RULES, self.grounds)
            ]
            for draft in (draft for draft in drafts if draft.kind is not Kind.SOURCE_GONE):
                draft.basis = (*draft.basis, label)
                draft.message = f"{draft.message.removesuffix('.')}; {label} names it."
            if drafts:
                yield JudgedRow.of(note, drafts)


def _changed_part(sources: Sources) -> Sources:
    same = {document for document in sources.then if not document.is_help}.intersection(sources.now)
    then, now = ([document for document in side if document not in same] for side in (sources.then, sources.now))
    return replace(sources, then=then, now=now)
