"""What judging gives for one row. It is plain data, so it can be cached, or made in another process."""

from dataclasses import dataclass, field

from pipeline.bind.backing import Backing
from pipeline.bind.binding import Binding
from pipeline.bind.row import Row
from pipeline.bind.subjects import Subject
from pipeline.judge.covering import covering
from pipeline.judge.rule_findings import QUOTED, Finding, digest
from pipeline.model.finding import Evidence, Verdict
from pipeline.model.source import Side
from pipeline.read.facts.deprecation import Standing
from pipeline.read.names import Type
from pipeline.read.sources import Sources
from pipeline.read.statements import stems_of
from pipeline.read.words import stems

LOOSE = (Type.CONCEPT, Type.WORD, Type.PATH)  # docs write these in so many ways that one may not be found by name


@dataclass(slots=True)
class Judgement:
    findings: list[Finding] = field(default_factory=list)
    verdict: Verdict = Verdict.UNCHECKED  # unless a finding is open
    evidence: list[Evidence] = field(default_factory=list)  # the entries that back the row now
    backing: list[Evidence] = field(default_factory=list)  # in those and around them, what best covers its words
    subjects: list[Subject] = field(default_factory=list)
    missing: list[Subject] = field(default_factory=list)  # those that nothing backs now
    was_missing: list[Subject] = field(default_factory=list)  # and those that nothing backed then
    not_read: list[str] = field(default_factory=list)  # the sources that an unchecked row is waiting for
    mentioned_only: bool = False
    share: float = 1  # of its description's words, those that its backing has
    digest: str = ""  # of the row and the words of its backing
    tied: list[str] = field(default_factory=list)  # marks of the changed statements that it rests on

    def is_old_news(self, finding: Finding) -> bool:
        """Whether a finding can be left out, for a row that nobody has confirmed and that had no backing then.

        A row about such a name was written from the entry that has been added since, or else it is made up. A row with
        no exact name may only have been hard to place, so its findings all stand.
        """
        is_made_up = any(subject.name.type not in LOOSE for subject in self.missing)
        has_a_name = any(subject.name.type is not Type.CONCEPT for subject in self.subjects)
        only_adds = has_a_name and all(quote.snapshot is Side.LATEST for quote in finding.evidence)
        return bool(finding.changes) and self.was_missing == self.subjects and (is_made_up or only_adds)


def judgement_of(then: Binding, now: Binding, sources: Sources, findings: list[Finding]) -> Judgement:
    """A row's findings, with its evidence and the verdict that it has if none is open. `sources` are today's."""
    row, subjects = now.row, now.subjects
    quotes = [_quotes(row, each) for each in subjects]
    held_by = {head.source for each in (*then.subjects, *subjects) for head in each.heads}
    if not subjects or held_by & sources.unread:
        verdict = Verdict.UNCHECKED
    elif all(quotes):
        verdict = Verdict.FRESH
    else:
        verdict = Verdict.UNCHECKED if sources.unread or sources.is_blind else Verdict.UNSUPPORTED
    said = ([s for found in each.described for s in found.statements] or each.mentions for each in subjects)
    own, backing = stems(row.prose), stems_of(s for statements in said for s in statements)
    flagged = {finding.subject for finding in findings}
    flagged_first = sorted(subjects, key=lambda each: each.title not in flagged)  # a row may name more than are quoted
    return Judgement(
        findings,
        verdict,
        evidence=[quote for each in quotes for quote in each],
        backing=covering(row, flagged_first, sources, now.support) or [quote for each in quotes for quote in each[:1]],
        subjects=[each.subject for each in subjects],
        missing=[each.subject for each in subjects if each.is_missing],
        was_missing=[each.subject for each in then.subjects if each.is_missing],
        not_read=sorted(sources.unread | sources.outdated) if subjects and verdict is Verdict.UNCHECKED else [],
        mentioned_only=rests_on_a_mention(now),
        share=len(own & backing) / len(own) if own else 1,
        digest=digest(row.cmd, row.desc, *sorted(backing)),
    )


def _quotes(row: Row, now: Backing) -> list[Evidence]:
    if says_it_is_gone(row, now):
        return [tombstone.cite() for tombstone in now.tombstones[:QUOTED]]
    return [] if now.is_missing else now.cite(QUOTED)


def rests_on_a_mention(now: Binding) -> bool:
    """Whether all the row's subjects are backed, but at least one has no entry."""
    return not any(each.is_missing for each in now.subjects) and not all(each.live for each in now.subjects)


def says_it_is_gone(row: Row, now: Backing) -> bool:
    """Whether both the sources and the row say that the subject was removed."""
    return bool(now.tombstones) and Standing.REMOVED in row.admitted(now.subject)
