"""Reports for a terminal. They carry colour codes, which the command line strips where they are not wanted."""

from collections.abc import Callable, Iterable, Mapping
from datetime import date
from itertools import chain

from pipeline.model.finding import Evidence, FindingReport, Kind, Verdict
from pipeline.model.new_row import NewRow
from pipeline.model.report import Report, SheetReport
from pipeline.model.steps import Step, step_of
from pipeline.report import phrases
from pipeline.report.marks import Column, Stretch
from pipeline.report.phrases import count, one_line, printable
from pipeline.report.view import Around, FindingView, RowView, view_of

BOLD, DIM, RED, GREEN, YELLOW, BLUE, MAGENTA, CYAN = "1", "2", "31", "32", "33", "34", "35", "36"
COLOURS = {Verdict.CONTRADICTED: RED, Verdict.STALE: YELLOW, Verdict.TOUCHED: BLUE, Verdict.UNSUPPORTED: MAGENTA}
MARKS = {"then": f"4;{RED}", "now": f"4;{GREEN}", "side": f"4;{YELLOW}"}
SIGNS = {"then": "-", "now": "+", "side": "="}
LISTED = 12  # findings for each sheet in a summary, and notices in a group


def paint(text: str, colour: str) -> str:
    return f"\x1b[{colour}m{text}\x1b[0m"


def rule(title: str) -> str:
    return paint(f"\n── {title} ".ljust(60, "─"), DIM)


def summary(report: Report) -> str:
    return "\n\n".join(sheet_summary(sheet, LISTED, report.date) for sheet in report.sheets)


def sheet_summary(sheet: SheetReport, most: int | None, night: date | None = None) -> str:
    """A sheet's counts and up to `most` of its findings. With the `night` of a check, it also marks what is new."""
    with_news = night is not None
    lines = [f"{paint(sheet.id, BOLD)}: {phrases.tally(sheet)}"]
    lines += [f"  {one_line(said)}" for said in [phrases.summary(sheet)] if said]
    facts = "; ".join(filter(None, [phrases.age(sheet), phrases.unconfirmed(sheet), phrases.versions(sheet)]))
    lines.append(paint(one_line(facts), DIM))
    lines += [f"  {paint(one_line(warning), YELLOW)}" for warning in [phrases.older_tool(sheet)] if warning]
    lines += [f"  {one_line(note)}" for note in sheet.notes]
    findings = sheet.to_review
    # When not all fit, what is new or unreadable must not be what is cut.
    shown = {f.id for f in sorted(findings, key=lambda f: (f.kind.can_be_accepted, not f.new))[:most]}
    for each in (each for each in findings if each.id in shown):
        place = f" {paint(one_line(sheet.place_of(each.rows[0])), DIM)}" if each.rows and each.verdict else ""
        lines.append(f"  {finding_line(each, with_news)}{place}")
    if len(findings) > len(shown):
        lines.append(f"  ... and {len(findings) - len(shown)} more: docfresh status {sheet.id}")
    for source, why in phrases.not_checked(sheet):
        if source.role.is_aid or (source.outdated and not phrases.older_tool(sheet)):  # any other has been named
            lines.append(f"  {one_line(f'The {source.role if source.role.is_aid else source.source} is {why}.')}")
    recent, earlier = phrases.notices_by_age(sheet, night or date.min)
    aside = [f"Notices: {phrases.by_kind(recent)}."] if recent else []
    aside += [f"{count(len(earlier), 'notice')} from earlier nights."] if earlier else []
    aside += filter(None, [phrases.unread(sheet)])
    aside += [f"Accepted: {len(accepted)}."] if (accepted := phrases.by_people(sheet.accepted)) else []
    aside += filter(None, [phrases.cleared(sheet)])
    aside += filter(None, [phrases.news(sheet)]) if with_news else []
    return "\n".join([*lines, *([paint("  " + " ".join(aside), DIM)] if aside else [])])


def finding_line(finding: FindingReport, with_news: bool = False) -> str:
    verdict = finding.verdict
    kind = paint(f"{finding.kind:<12}", COLOURS.get(verdict, CYAN) if verdict else CYAN)
    return f"{paint(finding.id, DIM)} {kind} {one_line(finding.message)}{' (new)' if with_news and finding.new else ''}"


def finding_in_full(finding: FindingReport, sheet: SheetReport, today: date) -> str:
    step = step_of(finding)
    state = paint(one_line(f"{sheet.id}, {phrases.state(finding, today)}"), DIM)
    return "\n".join([step_in_full(step, {sheet.id: sheet}), state, *map(one_line, phrases.commands(step))])


def step_in_full(step: Step, sheets: Mapping[str, SheetReport]) -> str:
    parts = [step] if step.list_name == Kind.UNCONFIRMED else step.parted()
    lines = []
    for view in (view_of(part, sheets) for part in parts):
        lines += [line for row in view.rows for line in _row(row)]
        lines += [line for finding in view.findings for line in _finding(finding, in_brief=bool(parts[1:]))]
        lines.append("")
    return "\n".join(lines).replace("\n\n\n", "\n\n").strip("\n") + "\n"


def _row(row: RowView) -> list[str]:
    head = f"Row [{one_line(row.ref.section)}] {paint(one_line(row.ref.cmd), BOLD)}  {paint(one_line(row.place), DIM)}"
    cells = (f"{paint(one_line(heading) + ':', DIM)} {one_line(text)}" for heading, text in row.ref.cells.items())
    below = [*cells] or [one_line(row.ref.desc)]
    below += [paint(phrases.BACKED, DIM)] if row.judged.proofread == "backed" else []
    label = paint(f"{phrases.BACKING}:", DIM)
    backing = [f"{label} {one_line(quote.text)} {paint(one_line(f'({quote.place})'), DIM)}" for quote in row.backing]
    below += backing or [paint(phrases.NO_BACKING, YELLOW)]
    if row.backing and row.judged.unbacked:
        below.append(paint(one_line(f"Not in the backing: {', '.join(row.judged.unbacked)}"), DIM))
    return [head, *(f"    {line}" for line in below)]


def _finding(view: FindingView, in_brief: bool) -> list[str]:
    """A finding with its evidence. `in_brief`, for a list, gives each quote one line."""
    lines = [f"  {finding_line(view.finding)}"] if in_brief else ["", finding_line(view.finding)]
    for columns in view.changes:
        lines += chain(*map(_column_in_brief, columns)) if in_brief else ["", *chain(*map(_column, columns))]
    for hunk in view.hunks:
        lines += ["", paint(one_line(phrases.hunk_title(hunk.source, hunk.under)), BOLD)]
        lines += (line for columns in hunk.changes for column in columns for line in _column_in_brief(column))
        lines += (paint(one_line(f"Near: {row.cmd}: {row.desc} ({row.id})"), CYAN) for row in hunk.near)
    lines += [""] * (not in_brief) + [one_line(f"{label} {text}") for label, text in view.notes]
    return lines + [f"{one_line(write.title)} {_marked(write.pieces or [], 'now')}" for write in view.writes]


def _column_in_brief(column: Column) -> list[str]:
    title = paint(one_line(f"{column.title}:"), DIM) + " " if column.tone == "side" else ""
    return [f"    {SIGNS[column.tone]} {title}{_marked(quote.pieces, column.tone)}" for quote in column.quotes]


def new_row(row: NewRow) -> str:
    return f"\nNew row [{one_line(row.group.label)}] {paint(one_line(row.cmd), BOLD)}\n    {one_line(row.desc)}"


def _marked(pieces: Iterable[Stretch], tone: str) -> str:
    return "".join(
        paint(printable(text), DIM if is_label else MARKS[tone]) if is_marked or is_label else printable(text)
        for text, is_marked, is_label in pieces
    )


def in_context(step: Step, sheet: SheetReport, around: Callable[[Evidence], list[Around]]) -> str:
    step = step.within(sheet.id)
    quotes = [quote for each in step.findings for quote in each.evidence]
    quotes += [quote for row in step.rows for quote in sheet.rows[row.number].backing]
    lines = []
    for quote in {(quote.file, quote.line): quote for quote in quotes}.values():
        lines += ["", paint(one_line(f"{phrases.where(quote)}, {phrases.when(quote)}"), BOLD)]
        lines += [f"    {paint(one_line(text), '0' if is_quoted else DIM)}" for text, is_quoted in around(quote)]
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
