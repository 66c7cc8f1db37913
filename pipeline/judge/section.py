"""Judging the rows of one section. The result is plain data, so it can be cached, or made in another process."""

from collections.abc import Callable, Collection, Iterator, Sequence
from functools import cache, partial

from pipeline.bind.binding import Binder, Binding, bind
from pipeline.bind.claims import Claim
from pipeline.bind.grounds import Grounds
from pipeline.bind.sections import RowData, SectionData
from pipeline.diff.changes import Change
from pipeline.judge import confirmation, verdicts
from pipeline.judge.drafts import Draft
from pipeline.judge.judged import JudgedRow, JudgedSection, Results
from pipeline.judge.ledger import Tie, marks_of, ties_of
from pipeline.judge.notices.release_notes import Changelog
from pipeline.judge.proofreading import Proofread
from pipeline.judge.rows import drafts_for
from pipeline.model.finding import Verdict


def judge_sections(
    grounds_for: Callable[[set[str]], Grounds],
    sections: Sequence[SectionData],
    digests: Sequence[str],
    results: Results,
) -> Iterator[JudgedSection]:
    """`digests` are their fingerprints. No grounds are asked for if every result is known."""
    section_judge = cache(lambda: SectionJudge(grounds_for({name for each in sections for name in each.sources})))

    def work(section: SectionData) -> JudgedSection:
        return section_judge().judge(section)

    for section, digest in zip(sections, digests, strict=True):
        yield results(JudgedSection, digest, partial(work, section))


class SectionJudge:
    def __init__(self, grounds: Grounds) -> None:
        self._grounds, self._binder, self._changelog = grounds, Binder(grounds), Changelog(grounds)

    def judge(self, section: SectionData, only: Collection[str] | None = None) -> JudgedSection:
        """With `only`, rows with any other cmd are left unjudged."""
        rows, tied = [], set[str]()
        for data in section.rows:
            if only is not None and data.wording.cmd not in only:
                rows.append(JudgedRow(Claim(data.wording.cmd, data.wording.desc, [], data.place), section.id))
                continue
            row = self._binder.row(section, data)
            ties = ties_of(row)
            rows.append(self._judged(row, ties, section, data))
            if only is None and (again := self._binder.since_baseline(row, section)):
                tied |= marks_of(ties_of(again))
            tied |= marks_of(ties)
        return JudgedSection(rows, sorted(tied))

    def _judged(self, row: Binding, ties: dict[Change, Tie], section: SectionData, data: RowData) -> JudgedRow:
        grounds, proofread = self._grounds, Proofread(row, self._grounds)
        drafts = drafts_for(row, ties, grounds)
        drafts += [*_kept_open(row, ties, drafts, grounds), *self._changelog.removals(row), *proofread.drafts()]
        for draft in drafts:
            draft.weight -= proofread.opinion == "backed"
        judged = JudgedRow.of(row, drafts)
        judged.verdict, judged.evidence = verdicts.unflagged(row)
        if row.lookups and judged.verdict is Verdict.UNCHECKED:
            judged.not_read = sorted(row.sources.unread | row.sources.outdated)
        judged.opinion = proofread.opinion
        if not row.is_confirmed:
            judged.backing = confirmation.backing_of(row)
        if data.former and row.lookups:
            before = self._binder.row(section, data._replace(wording=data.former))
            judged.former_drafts = drafts_for(before, ties_of(before), grounds)
        return judged


def _kept_open(row: Binding, ties: dict[Change, Tie], drafts: list[Draft], grounds: Grounds) -> Iterator[Draft]:
    """A change that was seen stays a finding when its source then goes, or the row ceases to cite it."""
    if not (row.sources.before_silence and row.lookups):
        return
    again = bind(row.claim, row.section, row.sources.before_silence, row.pin)
    again.is_confirmed, again.accepted = row.is_confirmed, row.accepted
    shown = {statement for change in ties if change.now for statement in change.then}
    found = {(draft.kind, draft.subject) for draft in drafts if not draft.digests}
    for draft in drafts_for(again, {c: tie for c, tie in ties_of(again).items() if shown.isdisjoint(c.then)}, grounds):
        is_theirs = any(evidence.source in row.sources.silent for evidence in draft.evidence)
        if (draft.kind.is_a_change or draft.digests) and is_theirs and (draft.kind, draft.subject) not in found:
            yield draft
