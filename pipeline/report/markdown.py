"""reports/latest.md, which fits a GitHub issue."""

import re
from collections import Counter
from typing import NamedTuple

from pipeline.model.finding import FindingReport
from pipeline.model.report import Report, SheetReport
from pipeline.model.steps import step_of
from pipeline.model.urls import is_url
from pipeline.report import phrases
from pipeline.report.marks import Column, comparisons
from pipeline.report.phrases import count, one_line

LIMIT = 65_536  # characters in the body of an issue
RESERVE = 600  # of those, for the title and for saying what was left out
MOST_CHANGES = 8  # for one finding
# A word that GitHub would make a mention, a link, a reference or an emoji, whatever is escaped
LIVE_WORD = re.compile(r"@|://|www\.|#\d|GH-\d|:\w+:|\b[0-9a-f]{7,40}\b", re.IGNORECASE)
PUNCTUATION = re.compile(r"[\\`*_\[\]<>&!|~$#]")
URL_UNSAFE = re.compile(r"[\s<>()\[\]\\`\"]")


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
    text: str


def render(report: Report) -> str:
    """Pieces are taken in order of importance until the issue is full, and then put in reading order."""
    pieces = [Piece(0, "error", f"**Not checked:** {prose(error)}\n") for error in report.errors]
    for sheet in report.sheets:
        pieces.append(Piece(1, "sheet", _head(sheet)))
        pieces += [Piece(2 + n, "finding", _finding(finding, sheet)) for n, finding in enumerate(sheet.to_review)]
        for title, noun, findings in (
            ("Notices", "notice", sheet.notices),
            ("Accepted", "accepted finding", sheet.accepted),
        ):
            for n, finding in enumerate(findings):
                pieces.append(Piece(LIMIT + n, noun, ("" if n else f"\n### {title}\n\n") + _brief(finding)))
    room, taken = LIMIT - RESERVE, set()
    for number in sorted(range(len(pieces)), key=lambda n: pieces[n].rank):
        if (room := room - len(pieces[number].text.encode("utf-16-le")) // 2 - 1) < 0:
            break
        taken.add(number)
    body = [text for number, (_, _, text) in enumerate(pieces) if number in taken]
    if left_out := Counter(noun for number, (_, noun, _) in enumerate(pieces) if number not in taken):
        what = ", ".join(count(number, noun) for noun, number in left_out.items())
        body.append(f"\n---\n\nLeft out to fit an issue: {what}. `reports/latest.html` has everything.")
    title = f"# docfresh report, {report.date}{' (offline)' if report.offline else ''}: {phrases.outcome(report)}"
    return "\n".join([title, *body]) + "\n"


def _head(sheet: SheetReport) -> str:
    lines = [
        f"\n## {prose(sheet.name[:200])}\n",
        f"- **{phrases.sheet_outcome(sheet)}** {phrases.news(sheet)}",
    ]
    lines += [f"- **{prose(warning)}**" for warning in [phrases.older_tool(sheet)] if warning]
    lines += [f"- Rows: {phrases.tally(sheet)}.", f"- The sheet was {phrases.age(sheet)}."]
    lines += [f"- Versions: {prose(phrases.versions(sheet))}."] if phrases.versions(sheet) else []
    lines += [f"- {phrases.unconfirmed(sheet).capitalize()}."] if phrases.unconfirmed(sheet) else []
    lines += [f"- {prose(note)}" for note in sheet.notes]
    problems = phrases.not_checked(sheet)
    lines += [f"- Not checked: {link(source.source, source.source)}, {prose(why)}." for source, why in problems[:20]]
    lines += [f"- ... and {count(len(problems) - 20, 'more source')}."] if len(problems) > 20 else []
    return "\n".join(lines)


def _finding(finding: FindingReport, sheet: SheetReport) -> str:
    lines = [
        f"\n### {finding.kind}: {code(finding.subject[:200])}{' (new)' if finding.new else ''}\n",
        f"**{prose(finding.message)}**\n",
    ]
    lines += [
        f"- Row {code(row.cmd)} in {code(row.section)}, {code(sheet.place_of(row))}: {prose(row.desc[:500])}"
        for row in finding.rows[:10]
    ]
    lines += [f"- ... and {count(len(finding.rows) - 10, 'more row')}."] if len(finding.rows) > 10 else []
    changes = comparisons(finding)
    lines += [line for columns in changes[:MOST_CHANGES] for column in columns for line in _column(column)]
    lines += [f"- ... and {count(len(changes) - MOST_CHANGES, 'more change')}."] if changes[MOST_CHANGES:] else []
    lines += [f"- Likely reason: {prose(note.message)}" for note in sheet.reasons_for(finding)[:3]]
    lines += [f"- {prose(finding.hint)}"] if finding.hint else []
    lines += [f"- Suggested edit: {prose(summary)}" for summary in phrases.edit_summaries(finding)]
    settle = " or ".join(map(code, phrases.commands(step_of(finding), sheet)))
    return "\n".join([*lines, f"\nOpen since {finding.since}. {settle}".rstrip()])


def _column(column: Column) -> list[str]:
    lines = []
    for evidence, pieces in column.quotes:
        under = f", under {code(evidence.under)}" if evidence.under else ""
        quote = " ".join(f"**{code(text)}**" if marked else code(text) for text, marked in pieces if text.strip())
        lines.append(f"- {prose(column.title)}, {link(phrases.where(evidence), evidence.source)}{under}: {quote}")
    return lines or [f"- {column.title}: {column.instead}"]


def _brief(finding: FindingReport) -> str:
    note = f" Note: {prose(finding.decision.note)}" if finding.decision and finding.decision.note else ""
    place = "".join(f" {link(phrases.where(evidence), evidence.source)}" for evidence in finding.evidence[:1])
    return f"- `{finding.id}` {finding.kind}: {prose(finding.message)}{place}{note}"
