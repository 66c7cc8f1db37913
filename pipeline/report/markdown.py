"""reports/latest.md, which fits a GitHub issue."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from datetime import date
from functools import partial
from itertools import groupby
from typing import NamedTuple

from pipeline.model.finding import FindingReport, Kind
from pipeline.model.report import Report, SheetReport
from pipeline.model.steps import Step, causes_of, step_of
from pipeline.model.urls import is_url
from pipeline.report import phrases
from pipeline.report.marks import Column, Stretch
from pipeline.report.phrases import count, one_line
from pipeline.report.view import FindingView, RowView, view_of

LIMIT = 65_536  # characters in the body of an issue
RESERVE = 600  # of those, for the title and for saying what was left out
MOST_CHANGES, MOST_ROWS = 3, 25  # for one cause, so that it leaves room for the others
MOST_UNCONFIRMED = 10  # rows; these are probably true, and there may be hundreds
# A word that GitHub would make a mention, a link, a reference or an emoji, whatever is escaped
LIVE_WORD = re.compile(r"@|://|www\.|#\d|GH-\d|:\w+:|\b[0-9a-f]{7,40}\b", re.IGNORECASE)
PUNCTUATION = re.compile(r"[\\`*_\[\]<>&!|~$#]")  # what could be markup, and so is escaped: "*", "[", "#"
URL_UNSAFE = re.compile(r"[\s<>()\[\]\\`\"]")  # what could end a link's target: ")", ">", a space


def code(text: str) -> str:
    text = one_line(text) or " "
    fence = "`" * (max(map(len, re.findall("`+", text)), default=0) + 1)
    return f"{fence} {text} {fence}" if "`" in text else f"`{text}`"


def prose(text: str) -> str:
    words = one_line(text.replace("`", "")).split(" ")
    return " ".join(code(word) if LIVE_WORD.search(word) else PUNCTUATION.sub(r"\\\g<0>", word) for word in words)


def link(label: str, source: str) -> str:
    target = URL_UNSAFE.sub(lambda unsafe: f"%{ord(unsafe[0]) % 256:02X}", source)
    return f"[{code(label)}]({target})" if is_url(source) else code(label)


class Piece(NamedTuple):
    rank: int  # the lowest are kept when not all fit
    noun: str
    text: str | Callable[[], str]  # what is slow to render is rendered only if there is still room


def render_markdown(report: Report) -> str:
    """The report as Markdown that fits an issue.

    Pieces are taken in order of importance until the issue is full, and then put in reading order.
    """
    pieces = [Piece(0, "error", f"**Not checked:** {prose(error)}\n") for error in report.errors]
    sheets = {sheet.id: sheet for sheet in report.sheets}
    causes = causes_of(finding for sheet in report.sheets for finding in sheet.to_review)
    for sheet in report.sheets:
        pieces.append(Piece(1, "sheet", _head(sheet)))
        own = [cause for cause in causes if cause.sheets[0] == sheet.id]
        pieces += [Piece(2 + n, "finding", partial(_cause, cause, sheets)) for n, cause in enumerate(own)]
        if shared := [cause for cause in causes if sheet.id in cause.sheets[1:]]:
            homes = ", ".join(code(name) for name in dict.fromkeys(cause.sheets[0] for cause in shared))
            text = f"\nShown with the same change under {homes}: {count(len(shared), 'finding')}."
            pieces.append(Piece(1, "sheet", text))
        pages = (finding for finding in sheet.findings if finding.is_unread and finding.hunks)
        pieces += [Piece(LIMIT // 2 + n, "unread page", partial(_page, page, sheet)) for n, page in enumerate(pages)]
        pieces += _notices(sheet, report.date)
        for n, finding in enumerate(sheet.accepted):
            pieces.append(Piece(LIMIT + n, "accepted finding", ("" if n else "\n### Accepted\n\n") + _brief(finding)))
    room, taken = LIMIT - RESERVE, {}
    for number, (_, _, given) in sorted(enumerate(pieces), key=lambda each: each[1].rank):
        text = given if isinstance(given, str) else given()
        if (room := room - len(text.encode("utf-16-le")) // 2 - 1) < 0:
            break
        taken[number] = text
    body = [taken[number] for number in sorted(taken)]
    if left_out := Counter(noun for number, (_, noun, _) in enumerate(pieces) if number not in taken):
        what = ", ".join(count(number, noun) for noun, number in left_out.items())
        body.append(f"\n---\n\nLeft out to fit an issue: {what}. `reports/latest.html` has everything.")
    title = f"# docfresh report, {report.date}{' (offline)' if report.offline else ''}: {phrases.outcome(report)}"
    return "\n".join([title, *body]) + "\n"


def _head(sheet: SheetReport) -> str:
    lines = [
        f"\n## {prose(sheet.name[:200])}\n",
        f"- **{phrases.sheet_outcome(sheet)}** {phrases.news(sheet)}".rstrip(),
    ]
    lines += [f"- {prose(said)}" for said in [phrases.summary(sheet)] if said]
    lines += [f"- **{prose(warning)}**" for warning in [phrases.older_tool(sheet)] if warning]
    lines += [f"- Rows: {phrases.tally(sheet)}.", f"- The sheet was {phrases.age(sheet)}."]
    lines += [f"- Versions: {prose(phrases.versions(sheet))}."] if phrases.versions(sheet) else []
    lines += [f"- {phrases.unconfirmed(sheet).capitalize()}."] if phrases.unconfirmed(sheet) else []
    lines += [f"- {prose(note)}" for note in sheet.notes]
    problems = phrases.not_checked(sheet)
    lines += [f"- Not checked: {link(source.source, source.source)}, {prose(why)}." for source, why in problems[:20]]
    lines += [f"- ... and {count(len(problems) - 20, 'more source')}."] if len(problems) > 20 else []
    return "\n".join(lines)


def _cause(cause: Step, sheets: Mapping[str, SheetReport]) -> str:
    first, view = cause.findings[0], view_of(cause, sheets)
    lines = [
        f"\n### {first.kind}: {code(first.subject[:200])}{' (new)' if first.new else ''}\n",
        f"**{prose(first.message)}**\n",
    ]
    shown = view.rows[: MOST_UNCONFIRMED if first.kind is Kind.UNCONFIRMED else MOST_ROWS]
    lines += [line for row in shown for line in _row(row)]
    if more := len(cause.rows) - len(shown):
        lines.append(f"- ... and {count(more, 'more row')}. Read them first: `docfresh show {first.key or first.id}`")
    for number, finding in enumerate(view.findings):
        lines += [f"- **{prose(finding.finding.message)}**"] * bool(number) + _finding(finding)
    settle = " or ".join(map(code, phrases.commands(cause)))
    return "\n".join([*lines, f"\nOpen since {first.since}. {settle}".rstrip()])


def _page(page: FindingReport, sheet: SheetReport) -> str:
    lines = [f"\n### To read: {prose(page.message)}"]
    for hunk in view_of(step_of(page), {sheet.id: sheet}).findings[0].hunks:
        lines.append(f"\n{link(phrases.hunk_title(hunk.source, hunk.under), hunk.source)}\n")
        columns = (column for columns in hunk.changes for column in columns)
        lines += (f"- {prose(column.title)}: {_marked(quote.pieces)}" for column in columns for quote in column.quotes)
        lines += (f"- Near the row {code(row.cmd)}: {prose(row.desc[:500])}" for row in hunk.near)
    return "\n".join([*lines, f"\nIf no row needs an edit: `docfresh accept {page.id}`"])


def _row(row: RowView) -> list[str]:
    backing = [f"  - {phrases.BACKING}, {code(quote.place)}: {code(quote.text)}" for quote in row.backing]
    own = f"- Row {code(row.ref.cmd)} in {code(row.ref.section)}, {code(row.place)}: {prose(row.ref.desc[:500])}"
    return [own, *(backing or [f"  - {phrases.NO_BACKING}"])]


def _finding(view: FindingView) -> list[str]:
    lines = [line for columns in view.changes[:MOST_CHANGES] for column in columns for line in _column(column)]
    lines += [f"- ... and {count(len(rest), 'more change')}."] if (rest := view.changes[MOST_CHANGES:]) else []
    lines += [f"- {prose(f'{label} {text}')}" for label, text in view.notes]
    lines += [f"- {prose(write.title)} {_marked(write.pieces or [])}".rstrip() for write in view.writes[:MOST_ROWS]]
    return lines


def _column(column: Column) -> list[str]:
    lines = []
    for evidence, pieces in column.quotes:
        under = f", under {code(evidence.under or '')}" if phrases.under(evidence) else ""
        place = link(phrases.where(evidence), evidence.source)
        lines.append(f"- {prose(column.title)}, {place}{under}: {_marked(pieces)}")
    return lines or [f"- {column.title}: {column.instead}"]


def _marked(pieces: list[Stretch]) -> str:
    runs = ((marked, "".join(piece.text for piece in run)) for marked, run in groupby(pieces, lambda p: p.marked))
    return " ".join(f"**{code(text)}**" if marked else code(text) for marked, text in runs if text.strip())


def _notices(sheet: SheetReport, today: date) -> Iterator[Piece]:
    """The lines for a sheet's notices.

    Tonight's come in groups, and a large group of new subjects is one line of names. Earlier ones are only counted.
    """
    recent, earlier = phrases.notices_by_age(sheet, today)
    lines = []
    for kind, group in phrases.grouped(recent):
        if kind is Kind.NEW and len(group) > phrases.NAMED:
            lines.append(f"- {len(group)} new subjects: {prose(phrases.subjects(group))}")
        else:
            lines += map(_brief, group)
    if earlier:
        lines.append(f"- From earlier nights: {phrases.by_kind(earlier)}. `docfresh status --all` lists every notice.")
    for n, line in enumerate(lines):
        yield Piece(LIMIT + n, "notice", ("" if n else "\n### Notices\n\n") + line)


def _brief(finding: FindingReport) -> str:
    note = f" Note: {prose(finding.decision.note)}" if finding.decision and finding.decision.note else ""
    place = "".join(f" {link(phrases.where(evidence), evidence.source)}" for evidence in finding.evidence[:1])
    return f"- `{finding.id}` {finding.kind}: {prose(finding.message)}{place}{note}"
