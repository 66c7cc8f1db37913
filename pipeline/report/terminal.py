"""Reports for a terminal. They carry colour codes, which the command line strips where they are not wanted."""

from collections.abc import Iterable, Mapping
from datetime import date
from itertools import chain

from pipeline.model.finding import FindingReport, Kind, RowRef, Verdict
from pipeline.model.new_row import NewRow
from pipeline.model.report import Report, SheetReport
from pipeline.model.steps import Step, step_of
from pipeline.report import phrases
from pipeline.report.context import Contexts
from pipeline.report.marks import Column, Stretch, comparisons, unmarked
from pipeline.report.phrases import count, one_line, printable

BOLD, DIM, RED, GREEN, YELLOW, BLUE, MAGENTA, CYAN = "1", "2", "31", "32", "33", "34", "35", "36"
COLOURS = {Verdict.CONTRADICTED: RED, Verdict.STALE: YELLOW, Verdict.TOUCHED: BLUE, Verdict.UNSUPPORTED: MAGENTA}
MARKS = {"then": f"4;{RED}", "now": f"4;{GREEN}", "side": f"4;{YELLOW}"}
SIGNS = {"then": "-", "now": "+", "side": "="}
LISTED = 12  # findings for each sheet in a summary, and notices in a group


def paint(text: str, colour: str) -> str:
    return f"\x1b[{colour}m{text}\x1b[0m"


def rule(title: str) -> str:
    return paint(f"\n── {title} ".ljust(60, "─"), DIM)


def summary(report: Report, most: int | None = LISTED) -> str:
    return "\n\n".join(sheet_summary(sheet, most, report.date) for sheet in report.sheets)


def sheet_summary(sheet: SheetReport, most: int | None, night: date | None = None) -> str:
    """A sheet's counts and up to `most` of its findings. With the `night` of a check, it also marks what is new."""
    with_news = night is not None
    lines = [f"{paint(sheet.id, BOLD)}: {phrases.tally(sheet)}"]
    lines.append(
        paint(
            one_line(
                "; ".join(filter(None, [phrases.age(sheet), phrases.unconfirmed(sheet), phrases.versions(sheet)]))
            ),
            DIM,
        )
    )
    lines += [f"  {paint(one_line(warning), YELLOW)}" for warning in [phrases.older_tool(sheet)] if warning]
    lines += [f"  {one_line(note)}" for note in sheet.notes]
    findings = sheet.to_review
    # When not all fit, what is new or unreadable must not be what is cut.
    shown = {f.id for f in sorted(findings, key=lambda f: (f.kind.can_be_accepted, not f.new))[:most]}
    lines += [f"  {finding_line(each, with_news)}{_place(each, sheet)}" for each in findings if each.id in shown]
    if len(findings) > len(shown):
        lines.append(f"  ... and {len(findings) - len(shown)} more: docfresh status {sheet.id}")
    for source, why in phrases.not_checked(sheet):
        if source.role.is_aid or (source.outdated and not phrases.older_tool(sheet)):  # any other has been named
            lines.append(f"  {one_line(f'The {source.role if source.role.is_aid else source.source} is {why}.')}")
    recent, earlier = phrases.notices_by_age(sheet, night or date.min)
    aside = [f"Notices: {phrases.by_kind(recent)}."] if recent else []
    aside += [f"{count(len(earlier), 'notice')} from earlier nights."] if earlier else []
    aside += [f"Accepted: {len(accepted)}."] if (accepted := phrases.by_people(sheet.accepted)) else []
    aside += filter(None, [phrases.cleared(sheet)])
    aside += filter(None, [phrases.news(sheet)]) if with_news else []
    return "\n".join([*lines, *([paint("  " + " ".join(aside), DIM)] if aside else [])])


def _place(finding: FindingReport, sheet: SheetReport) -> str:
    rows = finding.rows[:1] if finding.verdict else []
    return "".join(f" {paint(one_line(sheet.place_of(row)), DIM)}" for row in rows)


def finding_line(finding: FindingReport, with_news: bool = False) -> str:
    verdict = finding.verdict
    kind = paint(f"{finding.kind:<12}", COLOURS.get(verdict, CYAN) if verdict else CYAN)
    return f"{paint(finding.id, DIM)} {kind} {one_line(finding.message)}{' (new)' if with_news and finding.new else ''}"


def finding_in_full(finding: FindingReport, sheet: SheetReport, today: date) -> str:
    days = (today - finding.since).days
    state = f"open since {finding.since}" + (f" ({count(days, 'day')})" if days else "")
    if decision := finding.decision:
        state = (
            f"accepted on {decision.date}"
            + (f" by {one_line(decision.by)}" if decision.by else "")
            + (f": {one_line(decision.note)}" if decision.note else "")
        )
    lines = [finding_line(finding), paint(f"{sheet.id}, {state}", DIM), ""]
    lines += [line for row in finding.rows for line in _row(row, sheet, finding.needs_review)]
    lines += [*_evidence(finding, sheet), *map(one_line, phrases.commands(step_of(finding)))]
    return "\n".join(lines).replace("\n\n\n", "\n\n")


def step_in_full(step: Step, sheets: Mapping[str, SheetReport]) -> str:
    is_unread = all(finding.kind is Kind.UNCONFIRMED for finding in step.findings)
    if is_unread:
        rows = [line for row in step.rows for line in _row(row, sheets[row.sheet])]
        return "\n".join([*map(finding_line, step.findings), *rows])
    lines, parts = [], step.parted()
    for part in parts:
        lines += [line for row in part.rows for line in _row(row, sheets[row.sheet], part.findings[0].needs_review)]
        for finding in part.distinct:
            whole = ["", finding_line(finding), *_evidence(finding, sheets[finding.sheet])]
            lines += [*_in_brief(finding), ""] if parts[1:] else whole
    return "\n".join(lines).replace("\n\n\n", "\n\n")


def _row(row: RowRef, sheet: SheetReport, with_backing: bool = True) -> list[str]:
    lines = [
        f"Row [{one_line(row.section)}] {paint(one_line(row.cmd), BOLD)}  {paint(one_line(sheet.place_of(row)), DIM)}",
        f"    {one_line(row.desc)}",
        *([paint(f"    {phrases.BACKED}", DIM)] if sheet.rows[row.number].proofread == "backed" else []),
    ]
    backing = [
        f"    {paint(f'{phrases.BACKING}:', DIM)} {one_line(unmarked(quote).text)} "
        + paint(one_line(f"({phrases.where(quote)}{phrases.under(quote)})"), DIM)
        for quote in sheet.rows[row.number].backing
    ]
    return lines + (backing or [f"    {paint(phrases.NO_BACKING, YELLOW)}"]) * with_backing


def new_row(row: NewRow) -> str:
    return f"\nNew row [{one_line(row.group.label)}] {paint(one_line(row.cmd), BOLD)}\n    {one_line(row.desc)}"


def _evidence(finding: FindingReport, sheet: SheetReport) -> list[str]:
    lines = [line for columns in comparisons(finding) for line in ("", *chain(*map(_column, columns)))]
    notes = [f"Likely reason: {note.message}" for note in sheet.reasons_for(finding)]
    notes += [finding.hint] if finding.hint else []
    notes += [f"Suggested edit: {summary}" for summary in phrases.edit_summaries(finding)]
    return [*lines, "", *map(one_line, notes)]


def _in_brief(finding: FindingReport) -> list[str]:
    lines = [f"  {finding_line(finding)}"]
    for column in chain(*comparisons(finding)):
        title = paint(one_line(f"{column.title}:"), DIM) + " " if column.tone == "side" else ""
        lines += [f"    {SIGNS[column.tone]} {title}{_marked(quote.pieces, column.tone)}" for quote in column.quotes]
    return lines


def _marked(pieces: Iterable[Stretch], tone: str) -> str:
    return "".join(
        paint(printable(text), DIM if is_label else MARKS[tone]) if is_marked or is_label else printable(text)
        for text, is_marked, is_label in pieces
    )


def in_context(step: Step, sheet: SheetReport, contexts: Contexts) -> str:
    step = step.within(sheet.id)
    quotes = [quote for each in step.findings for quote in each.evidence] or sheet.rows[step.rows[0].number].evidence
    lines = []
    for quote in {(quote.file, quote.line): quote for quote in quotes}.values():
        lines += ["", paint(one_line(f"{phrases.where(quote)}, {phrases.when(quote)}"), BOLD)]
        lines += [f"    {paint(one_line(text), '0' if is_quoted else DIM)}" for text, is_quoted in contexts.of(quote)]
    return "\n".join(lines)


def notices(sheet: SheetReport, today: date) -> str:
    """A sheet's notices for a terminal: the first few of each group of recent ones, and a count of all others."""
    (recent, earlier), lines = phrases.notices_by_age(sheet, today), []
    for title, group in phrases.grouped(recent):
        lines += [paint(one_line(title), BOLD), *map(finding_line, group[:LISTED])]
        lines += [f"... and {len(group) - LISTED} more: docfresh status --all {sheet.id}"] if group[LISTED:] else []
    if earlier:
        lines.append(f"From earlier nights: {phrases.by_kind(earlier)}. To list them: docfresh status --all {sheet.id}")
    return "\n".join(lines)


def _column(column: Column) -> list[str]:
    lines = [paint(one_line(column.title), BOLD)]
    for evidence, pieces in column.quotes:
        under = one_line(phrases.under(evidence))
        lines += [f"    {_marked(pieces, column.tone)}", paint(f"      {evidence.file}:{evidence.line}{under}", DIM)]
    return lines if column.quotes else [*lines, paint(f"    {column.instead}", DIM)]


def diff(lines: list[str]) -> str:
    colours = {"+": GREEN, "-": RED, "@": DIM}
    return "\n".join(paint(printable(line), colours.get(line[:1], "0")) for line in lines)
