"""A sheet's report: each row's verdict, from what judging found and what people have decided."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace
from datetime import date
from functools import cache, partial

from pipeline.bind.subjects import Subject
from pipeline.judge.edits import rename
from pipeline.judge.judgement import Judgement
from pipeline.judge.lint.absence import NAMED, is_known_in
from pipeline.judge.notices.elsewhere import point_elsewhere
from pipeline.judge.notices.release_notes import release_notes, speaks_of, versions_in
from pipeline.judge.restate import keeps_gloss
from pipeline.judge.rule_findings import Finding
from pipeline.model.finding import Decision, FindingReport, Kind, RowRef, Verdict
from pipeline.model.report import RowReport, SheetReport, Versions
from pipeline.model.review import row_digest
from pipeline.model.source import Role, Side, Status
from pipeline.proofread.answers import Proofread, marks_of, proofread
from pipeline.read.heads import CODE_SPAN
from pipeline.read.names import is_distinctive
from pipeline.read.sources import Source
from pipeline.read.words import squash, stems
from pipeline.report.phrases import count
from pipeline.review import clearing
from pipeline.review.editions import editions_in
from pipeline.review.gathering import Findings, mark_accepted
from pipeline.review.judged import JudgedNote, JudgedSheet, judge_sheet
from pipeline.review.unread import PAGES_WITH_EVIDENCE, note_what_is_shown, pages_of
from pipeline.review.upkeep import source_report, upkeep_findings
from pipeline.snapshots.archive import Archive
from pipeline.snapshots.cache import digest_of, digest_of_sources
from pipeline.snapshots.memory import Recalled
from pipeline.snapshots.readings import all_changes, once_each, unread_in
from pipeline.snapshots.then_and_now import compare, compare_all

SHOWN = (Verdict.CONTRADICTED, Verdict.STALE, Verdict.TOUCHED)


def findings_of(
    archive: Archive, judged: JudgedSheet, today: date
) -> tuple[Findings, list[date | None], list[Proofread]]:
    """The findings that judging gave, with their decisions; and for each row, its confirmation and its proofreading."""
    findings, read = Findings(archive, today), proofread(archive)
    for finding in upkeep_findings(archive, _newest_release(archive), today):
        findings.add(finding)
    _add_rows(findings, judged.rows, read, archive, today)
    _add_notes(findings, judged.notes)
    for finding in judged.notices:
        findings.add(finding)
    findings.apply_decisions()
    mended = _mended(findings, judged.former, archive)
    return findings, [_confirmed_on(archive, n, n in mended, today) for n in range(len(judged.rows))], read


def _doubt(row: Judgement, ref: RowRef) -> float:
    """How much of a row its backing lacks. A name or a value counts for more than all the plain words."""
    literals = " ".join([ref.cmd, *CODE_SPAN.findall(ref.desc)])
    return sum(word in literals for word in row.unbacked) + len(row.unbacked) / (1 + len(stems(ref.desc)))


def _newest_release(archive: Archive) -> str | None:
    log = archive.changelog
    return next(reversed(log.keep(list[str], partial(versions_in, log), [log])), None) if log else None


def report_of(archive: Archive, today: date, pages: int | None = PAGES_WITH_EVIDENCE) -> SheetReport:
    """The sheet's report, with the evidence of so many `pages` of unread changes, or of all."""
    judged, sheet = judge_sheet(archive), archive.sheet
    findings, confirmed, read = findings_of(archive, judged, today)
    _add_unconfirmed(findings, judged.rows, confirmed, read)
    _point_elsewhere(findings, judged, archive)
    notes = _add_release_notes(findings, judged.rows, archive)
    findings.apply_decisions()
    _add_remembered(findings, archive)
    _give_reasons(findings, notes)
    _add_unread(findings, archive, today, pages)
    clearing.take_drafts(findings, archive)
    ordered = findings.in_reading_order()
    sources = [source_report(archive, name) for name in archive.roles]
    return SheetReport(
        id=sheet.id,
        name=sheet.name or sheet.id,
        file=sheet.origin.file,
        last_verified=sheet.last_verified,
        age_days=(today - sheet.last_verified).days if sheet.last_verified else None,
        versions=Versions(sheet=sheet.version, installed=archive.installed, changelog=_newest_release(archive)),
        sources=[source for source in sources if not source.role.is_aid],
        aids=[source for source in sources if source.role.is_aid],
        rows=list(_row_reports(findings, judged.rows, confirmed, read)),
        findings=ordered,
        unread=sum(len(finding.reads) for finding in ordered if finding.is_unread),
        summary=clearing.summary_in(archive),
        editions=editions_in(archive),
        closed=len(archive.state.first_seen.keys() - findings.by_id.keys()),
    )


def _add_unread(findings: Findings, archive: Archive, today: date, pages: int | None) -> None:
    """Add the pages of the changes that nobody has read, and that no finding of a row is about to show."""
    by_people, by_the_model = clearing.readings_that_count(archive)
    changes = all_changes(archive, by_people | by_the_model)
    for key in sorted(by_the_model):
        findings.by_id |= {each.id: each for each in clearing.cleared_changes(archive, changes, key, today)}
    hunks = unread_in(changes)
    showing = [finding for finding in findings.by_id.values() if finding.blocks]
    note_what_is_shown(showing, hunks)
    hunks = once_each(hunks, {change for finding in showing for change in finding.reads})
    for page in pages_of(archive, hunks, today, pages):
        findings.by_id[page.id] = page


def _add_rows(findings: Findings, rows: list[Judgement], read: list[Proofread], archive: Archive, today: date) -> None:
    """Add each row's findings, with what the proofreader disputes or clears."""
    renames = _sure_renames(rows)
    for number, (row, said, watched) in enumerate(zip(rows, read, archive.rows, strict=True)):
        own = [*_undecided(row, number, watched.row.cmd, archive), *said.disputes]
        for subject, finding in renames.items():
            if subject.name.text in watched.row.desc and _may_mean(row, subject):
                as_bound, then = replace(watched.row, subjects=row.subjects), compare(archive, *watched[1:]).then
                if edits := rename(as_bound, subject, finding.basis[0], then):
                    own = [*(each for each in own if each.subject != subject.name.text), replace(finding, edits=edits)]
        changes = (marks_of(each.id(archive.known_as), each.changes) for each in own if each.kind.is_a_change)
        if said.opinion == "backed" and not all(map(said.backed.issuperset, changes)):
            said.opinion = None  # it was given before the change
        if _confirmed_on(archive, number, False, today):
            own = clearing.clear(findings, archive, number, row, own, said)
        else:
            own = [finding for finding in own if not row.is_old_news(finding)]
        for finding in own:
            findings.add(replace(finding, weight=finding.weight - (said.opinion == "backed")), [number])


def _sure_renames(rows: list[Judgement]) -> dict[Subject, Finding]:
    """The renames that hold wherever the sheet names the subject: no row has backing for the old name."""
    renames = ((row, each) for row in rows for each in row.findings if each.kind is Kind.RENAMED and each.edits)
    found = {subject: each for row, each in renames for subject in row.missing if str(subject) == each.subject}
    backed = {subject.name for row in rows if found for subject in row.subjects if subject not in row.missing}
    return {old: each for old, each in found.items() if is_distinctive(old.name) and old.name not in backed}


def _may_mean(row: Judgement, subject: Subject) -> bool:
    """Whether a row about something else means this subject by its name, and not another command's."""
    is_in_scope = " " not in subject.scope or any(subject.scope in (own.scope, own.name.text) for own in row.subjects)
    return is_in_scope and all(own.name != subject.name for own in row.subjects)


def _undecided(row: Judgement, number: int, cmd: str, archive: Archive) -> Iterator[Finding]:
    """The row's findings, less the changes that were accepted and the names that another section's pages have."""
    for finding in row.findings:
        if finding.basis == NAMED:
            _, now, digest = compare_all(archive)
            if archive.cache.result(
                f"{digest} known {finding.subject}", bool, partial(is_known_in, now, finding.subject)
            ):
                continue
        yield from finding.without(archive.memory.changes_accepted(cmd, archive.recalled[number]))


def _add_notes(findings: Findings, notes: list[JudgedNote]) -> None:
    """Add the findings of ledes and notes.

    Each gets an id of its own, so that it is not closed by mending a row with the same subject.
    """
    for (label, section, _, path), note in notes:
        for finding in note.findings:
            message = f"{finding.message.removesuffix('.')}; {label} names it."
            renames = (edit for edit in finding.edits if path and finding.kind is Kind.RENAMED)
            edits = [
                edit.model_copy(update={"path": path, "summary": edit.summary.replace("the row", label)})
                for edit in renames
            ]
            own = replace(finding, basis=(*finding.basis, label), message=message, edits=edits, options={})
            findings.add(finding if finding.kind is Kind.SOURCE_GONE else own).sections += [section] if section else []


def _mended(findings: Findings, former: Mapping[int, Judgement], archive: Archive) -> set[int]:
    """The rows that had an open finding before they were edited by hand, and have none now."""

    def had_findings(number: int, then: Recalled | None) -> bool:
        cmd = then.row.cmd if then else ""
        found = _undecided(former[number], number, cmd, archive)
        return any(not findings.decision_on(each.id(archive.known_as), {number: cmd}) for each in found)

    still_open = {row.number for f in findings.by_id.values() if f.kind.verdict and not f.decision for row in f.rows}
    return {number for number in former.keys() - still_open if had_findings(number, archive.recalled[number])}


def _point_elsewhere(findings: Findings, judged: JudgedSheet, archive: Archive) -> None:
    """Point each finding about a missing subject to another page that defines it, if one does.

    That would read all the sheet's pages, so each finding's outcome is cached.
    """

    @cache
    def others(cited: tuple[str, ...]) -> list[list[Source]]:
        groups = ([name for name in archive.having(role) if name not in cited] for role in (Role.PAGE, Role.LEAD))
        there = ((name for name in names if archive.kept[name].status is not Status.GONE) for names in groups)
        return [[source for source in map(archive.latest, names) if source] for names in there]

    def pointed(finding: FindingReport, missing: list[tuple[Subject, tuple[str, ...]]]) -> FindingReport:
        known = len(finding.evidence)
        point_elsewhere(finding, [(subject, others(cited)) for subject, cited in missing], archive.sheet)
        finding.evidence[known:] = archive.located(finding.evidence[known:])
        return finding

    in_notes = {str(subject): subject for _, note in judged.notes for subject in note.missing}
    outline = digest_of([(section.id, section.sources) for section in archive.sheet.sections])
    texts = cache(lambda cited: digest_of_sources(*others(cited)))
    for finding in [finding for finding in findings.by_id.values() if finding.kind.is_absence]:
        numbers = [row.number for row in finding.rows]
        missing = [(subject, archive.rows[n].pages) for n in numbers for subject in judged.rows[n].missing]
        if not numbers and finding.subject in in_notes:
            missing = [(in_notes[finding.subject], tuple(archive.having(Role.PAGE)))]
        inputs = digest_of(finding, outline, [(subject, texts(cited)) for subject, cited in missing])
        found = archive.cache.result(inputs, FindingReport, partial(pointed, finding, missing))
        findings.by_id[finding.id] = found.model_copy(update={"reasons": [], "reads": []})


def _add_release_notes(findings: Findings, rows: list[Judgement], archive: Archive) -> list[FindingReport]:
    if not (log := archive.changelog):
        return []
    inputs = archive.sheet.version, [row.subjects for row in rows]
    kind = list[tuple[Finding, list[int]]]
    found = archive.cache.result(digest_of(inputs), kind, lambda: list(release_notes(log, *inputs)), [log])
    return [findings.add(*notice) for notice in found]


def _give_reasons(findings: Findings, notes: list[FindingReport]) -> None:
    """Give each release note as a likely reason to those findings of its rows whose change it speaks of."""
    about_rows = [finding for finding in findings.by_id.values() if finding.kind.verdict]
    for note in notes:
        named = {row.number for row in note.rows}
        for finding in about_rows:
            if any(row.number in named for row in finding.rows) and speaks_of(note.evidence[0].quote, finding):
                finding.reasons.append(note.id)


def _row_reports(
    findings: Findings, rows: list[Judgement], confirmed: list[date | None], read: list[Proofread]
) -> Iterator[RowReport]:
    archive, refs, verdicts, by_row = findings.archive, findings.refs, findings.verdicts, defaultdict(list)
    for finding in findings.by_id.values():
        for ref in finding.rows:
            by_row[ref.number].append(finding)
    for ref, row, day, said, watched in zip(refs, rows, confirmed, read, archive.rows, strict=True):
        flagged = [verdicts.get((each.id, ref.number)) for each in by_row[ref.number] if each.state == "open"]
        quote = said.clears if any(each.decision and each.decision.cleared for each in by_row[ref.number]) else None
        yield RowReport(
            **vars(ref),  # its id, place and text
            confirmed=day,
            verdict=next((verdict for verdict in SHOWN if verdict in flagged), row.verdict),
            findings=[finding.id for finding in by_row[ref.number]],
            evidence=archive.located(row.evidence),
            backing=archive.located(row.backing),
            unbacked=row.unbacked,
            not_read=row.not_read,
            mentioned_only=row.mentioned_only,
            exempt=watched.row.pin.exempt if watched.row.pin else None,
            proofread="backed" if quote else said.opinion,
            cleared=quote.quote if quote else clearing.cleared_before(archive, ref.number),
        )


def _confirmed_on(archive: Archive, number: int, is_mended: bool, today: date) -> date | None:
    """When somebody last read the row in its present words.

    `is_mended` says that it was edited by hand, and that this closed all its findings. That counts as a reading.
    """
    row, then = archive.rows[number].row, archive.recalled[number]
    if not then:
        return archive.memory.vouched_for(archive.sheet, today)
    if then.row.digest == row_digest(row.cmd, row.desc):
        return then.row.confirmed
    return today if is_mended and then.row.confirmed and not keeps_gloss(then.row.desc, row.desc) else None


def _add_unconfirmed(
    findings: Findings, rows: list[Judgement], confirmed: list[date | None], read: list[Proofread]
) -> None:
    """Add one finding for the rows that nobody has confirmed and that are in no other step, the least backed first."""
    steps = (each for each in findings.by_id.values() if each.kind.verdict and each.blocks)
    in_steps = {row.number for each in steps for row in each.rows}
    unread = [number for number, day in enumerate(confirmed) if not day and number not in in_steps]
    if unread and any(kept.text for kept in findings.archive.kept.values()):
        unread.sort(key=lambda n: (read[n].opinion == "backed", -_doubt(rows[n], findings.refs[n])))
        basis = tuple(sorted(rows[number].digest for number in unread))
        message = f"Nobody has confirmed {count(len(unread), 'row')} against the sources."
        hint = "Read each row beside its backing. Then accept this finding, to say that you have."
        findings.add(Finding(Kind.UNCONFIRMED, findings.archive.sheet.id, basis, message, hint=hint), unread)


def _add_remembered(findings: Findings, archive: Archive) -> None:
    """Add the accepted findings that no rule finds any more, so that they stay listed.

    Accepting a change moves its rows' "then", which is why it is not found again.
    """
    numbers_of = defaultdict(list)
    for ref in findings.refs:
        numbers_of[ref.cmd].append(ref.number)
    for finding_id, made in archive.memory.decisions.items():
        numbers = sorted(number for cmd in made.rows for number in numbers_of[cmd])
        is_listed = made.kind is Kind.OTHER_CHANGE or (numbers and made.is_about_a_change)
        if is_listed and finding_id not in findings.by_id and _still_stands(made, archive):
            finding = Finding(made.kind, made.subject, ("",), made.message, changes=made.changes)
            finding.departed_from = made.departed_from
            mark_accepted(found := findings.add(finding, numbers, finding_id), made)
            found.evidence = made.evidence


def _still_stands(decision: Decision, archive: Archive) -> bool:
    """Whether a decision still applies. One on a conflict lasts until a side changes, and any other always does."""
    quotes = [quote for quote in decision.evidence if quote.snapshot is Side.LATEST and decision.kind is Kind.CONFLICT]
    sides = ((quote, archive.latest(quote.source)) for quote in quotes)
    return all(source and squash(quote.quote) in squash(source.page.text) for quote, source in sides)
