"""Wording that every format shares."""

import re
import shlex
from collections import Counter
from collections.abc import Sequence
from datetime import date

from pipeline.model.finding import Evidence, FindingReport, Kind, Verdict
from pipeline.model.report import Exit, Report, RowReport, SheetReport, SourceReport
from pipeline.model.source import Side, Status
from pipeline.model.steps import Step
from pipeline.model.urls import is_url, short_name
from pipeline.model.versions import is_older

# What could move a cursor, ring a bell, or turn text round
UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
NAMED = 6  # subjects that stand for a group of notices
BACKED = "The proofreader found this row backed."
BACKING, NO_BACKING = "Backing now", "Nothing backs this now."
PLAIN = re.compile(r"[\w./-]{1,40}", re.ASCII)  # "30m", "--dry-run"


def printable(text: str) -> str:
    return UNPRINTABLE.sub("\ufffd", text)


def one_line(text: str) -> str:
    return printable(" ".join(text.split()))


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def outcome(report: Report) -> str:
    """How the check ended, for a title."""
    waiting = sum(not each.is_unread for sheet in report.sheets for each in sheet.to_settle)
    also = f"; {waiting} to review" if waiting else ""
    if report.exit_code is Exit.FAILED:
        return f"The check failed{' in part' if report.sheets else ''}{also}"
    if unread := sum(len(sheet.not_read) for sheet in report.sheets):
        return f"{count(unread, 'source')} not checked{also}"
    if waiting:
        return f"{waiting} to review"
    if changes := sum(sheet.unread for sheet in report.sheets):
        return f"{count(changes, 'change')} to read"
    return "Ready to verify" if report.exit_code is Exit.REVIEW else "Nothing to review"


def title(report: Report) -> str:
    return f"{outcome(report)} · docfresh, {report.date}"


def sheet_outcome(sheet: SheetReport) -> str:
    """How the check of one sheet ended, in sentences."""
    waiting = sum(not each.is_unread for each in sheet.to_settle)
    said = [f"{count(waiting, 'finding')} to review."] * bool(waiting) + [unread(sheet)] * bool(sheet.unread)
    if sheet.not_read:
        is_all = len(sheet.not_read) == len(sheet.sources)
        said.insert(0, "No source was checked." if is_all else f"{count(len(sheet.not_read), 'source')} not checked.")
    return " ".join(said) or ("Ready to verify." if sheet.to_review else "Nothing to review.")


def tally(sheet: SheetReport) -> str:
    return ", ".join(f"{number} {verdict}" for verdict, number in sheet.counts.items() if number) or "no rows"


def unread(sheet: SheetReport) -> str:
    return f"{count(sheet.unread, 'change')} to read before verifying." if sheet.unread else ""


def hunk_title(source: str, under: str) -> str:
    return " › ".join(filter(None, [short_name(source), under]))


def unconfirmed(sheet: SheetReport) -> str:
    number = sum(not row.confirmed for row in sheet.rows)
    return f"nobody has confirmed {count(number, 'row')}" if number else ""


def age(sheet: SheetReport) -> str:
    if sheet.age_days is None:
        return "never verified"
    return f"verified {sheet.last_verified} ({count(sheet.age_days, 'day') + ' ago' if sheet.age_days else 'today'})"


def versions(sheet: SheetReport) -> str:
    return ", ".join(f"{where} {version}" for where, version in sheet.versions if version)


def news(sheet: SheetReport) -> str:
    """What differs from the previous report. Empty for a sheet's first check."""
    if sheet.sources and all(source.first_reading for source in sheet.sources) and not sheet.closed:
        return ""
    new = [finding for finding in sheet.findings if finding.new and not finding.is_unread]
    notices = sum(finding.kind.is_notice for finding in new)
    parts = [count(len(new) - notices, "new finding")] if len(new) > notices else []
    parts += [count(notices, "new notice")] if notices else []
    parts += [f"{sheet.closed} closed"] if sheet.closed else []
    return f"Since the previous report: {', '.join(parts) or 'nothing new'}."


def not_checked(sheet: SheetReport) -> list[tuple[SourceReport, str]]:
    found = []
    for source in (*sheet.sources, *sheet.aids):
        if source.status in (Status.UNREADABLE, Status.GONE):
            since = f" since {source.since}" if source.since else ""
            found.append((source, f"{source.status}{since}: {source.reason}"))
        elif source.outdated:
            found.append((source, f"from a version older than the sheet's {sheet.versions.sheet}"))
    return found


def older_tool(sheet: SheetReport) -> str:
    """A warning if the installed tool is older than the one that the sheet describes."""
    installed, stated = sheet.versions.installed, sheet.versions.sheet
    if not is_older(installed, stated):
        return ""
    return (
        f"The installed program, {installed}, is older than the sheet's {stated}. "
        "No row was checked against its help. Update the program, and check again."
    )


def state(finding: FindingReport, today: date) -> str:
    if decision := finding.decision:
        return f"accepted on {decision.date}{f' by {decision.by}' if decision.by else ''}"
    days = (today - finding.since).days
    return f"open for {count(days, 'day')}" if days > 0 else "first seen today"


def when(evidence: Evidence) -> str:
    return "then" if evidence.snapshot is Side.VERIFIED else "now"


def where(evidence: Evidence) -> str:
    return f"{short_name(evidence.source)}, line {evidence.line}"


def under(evidence: Evidence) -> str:
    """The phrase ", under X" for a quote. Empty if it has no X, or if its own row starts with X."""
    name = evidence.whole[0][1].replace("`", "") if evidence.whole else None
    is_shown = not evidence.under or (name and f"{evidence.under}, ".startswith(f"{name}, "))
    return "" if is_shown else f", under {evidence.under}"


def commands(step: Step) -> list[str]:
    """The commands that settle a step.

    They hold ids and no keys, as a key may reach a sheet that is not shown. A value goes in only if no shell reads it.
    """
    first, ids = step.findings[0], " ".join(finding.id for finding in step.findings)
    if first.state == "accepted":
        return [f"docfresh accept --undo {ids}"]
    if first.kind is Kind.OVERDUE:
        return [f"docfresh verify {shlex.quote(first.sheet)}"]
    fixable = " ".join(finding.id for cause in step.causes if cause.can_be_fixed for finding in cause.findings)
    takes = (f"{each.id} --take={value}" for each in step.findings for value in each.options if PLAIN.fullmatch(value))
    mends = [f"docfresh fix {what}" for what in (fixable, *takes) if what]
    if not mends and len(step.rows) == 1 and first.verdict not in (None, Verdict.TOUCHED):
        mends = [f"docfresh edit {first.id}"]
    return mends + [f"docfresh accept {ids}"] * step.can_be_accepted


def accepting(step: Step) -> str:
    """What it is called to accept this step."""
    kind = step.findings[0].kind
    own = {Kind.NEW: "Decline", Kind.OTHER_CHANGE: "Nothing here needs an edit"}
    return own.get(kind, "Dismiss" if kind.is_notice else "Accept")


def list_heading(step: Step, sheet: SheetReport) -> str:
    """The heading of the list of touched rows.

    It accounts for the header's count, which goes by each row's worst finding.
    """
    own = step.within(sheet.id).rows
    listed = sum(sheet.rows[row.number].verdict is Verdict.TOUCHED for row in own)
    elsewhere, worse, foreign = sheet.counts[Verdict.TOUCHED] - listed, len(own) - listed, len(step.rows) - len(own)
    number = f"{listed} of the {listed + elsewhere} touched rows" if elsewhere else count(listed, "touched row")
    also = f", and {count(worse, 'row')} with a finding above" if worse else ""
    also += f", and {count(foreign, 'row')} of other sheets" if foreign else ""
    rest = f" The other {'is' if elsewhere == 1 else 'ones are'} in a step with other rows." if elsewhere else ""
    return f"{number}{also}: text that they rest on has changed, and they are probably still true.{rest}"


def notices_by_age(sheet: SheetReport, today: date) -> tuple[list[FindingReport], list[FindingReport]]:
    """The sheet's notices that no earlier night has reported, and the others."""
    notices = sheet.notices
    return [each for each in notices if each.is_recent(today)], [each for each in notices if not each.is_recent(today)]


def by_kind(findings: list[FindingReport]) -> str:
    """The findings counted by kind: "3 new, 1 other-change"."""
    return ", ".join(f"{number} {kind}" for kind, number in Counter(each.kind for each in findings).items())


def subjects(findings: list[FindingReport]) -> str:
    names = list(dict.fromkeys(short_name(f.subject) if is_url(f.subject) else f.subject for f in findings))
    return first_few(names, NAMED)


def first_few(names: list[str], most: int) -> str:
    """The first names, and a count of any others: "a, b and 3 more"."""
    return ", ".join(names[:most]) + (f" and {len(names) - most} more" if names[most:] else "")


def grouped(findings: list[FindingReport]) -> list[tuple[Kind, list[FindingReport]]]:
    kinds = dict.fromkeys(finding.kind for finding in findings)
    return [(kind, [finding for finding in findings if finding.kind is kind]) for kind in kinds]


def by_people(accepted: list[FindingReport]) -> list[FindingReport]:
    return [finding for finding in accepted if not (finding.decision and finding.decision.cleared)]


def cleared(sheet: SheetReport) -> str:
    rows = sum(bool(row.cleared) for row in sheet.rows)
    changes = sum(len(each.reads) for each in sheet.accepted if each.decision and each.decision.cleared)
    what = [f"cleared {count(rows, 'row')}"] * bool(rows) + [f"read {count(changes, 'change')}"] * bool(changes)
    return f"The proofreader, and no person, {' and '.join(what)}." if what else ""


def accepted_for(rows: Sequence[RowReport], sheet: SheetReport) -> list[str]:
    """The messages of the findings that a person has accepted for these rows."""
    ids = {finding for row in rows for finding in row.findings}
    return [each.message for each in by_people(sheet.accepted) if each.id in ids and each.verdict] if ids else []


def footing(row: RowReport, sheet: SheetReport) -> list[str]:
    """The caveats to show with a row: that it is exempt, accepted, only mentioned, or passed by the proofreader."""
    notes = [f"Accepted: {message}" for message in accepted_for([row], sheet)]
    notes += ["Only mentioned: no source has an entry for it."] * row.mentioned_only
    if row.cleared:
        notes.append(f'Cleared by the proofreader, which quotes: "{row.cleared}"')
    elif row.proofread == "backed":
        notes.append(BACKED)
    return [f"Exempt: {row.exempt}"] if row.exempt else notes


def summary(sheet: SheetReport) -> str:
    return f"The proofreader, a language model, says: {sheet.summary}" if sheet.summary else ""
