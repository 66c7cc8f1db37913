"""A sheet's editions for its readers: as Markdown, and as an Atom feed. Neither holds a reviewer's name or note."""

from datetime import date
from itertools import groupby
from uuid import NAMESPACE_URL, uuid5

from pipeline.model.edition import Edition
from pipeline.model.report import SheetReport
from pipeline.read.heads import CODE_SPAN
from pipeline.report.markdown import code, prose
from pipeline.report.phrases import one_line, printable
from pipeline.report.web_page import template

MOST_ENTRIES = 50  # in a feed


def title(edition: Edition) -> str:
    was = f" (was {edition.previous_version})" * (edition.previous_version not in (None, edition.version))
    return f"{edition.date}{f', version {edition.version}{was}' if edition.version else ''}"


def as_markdown(name: str, editions: list[Edition]) -> str:
    lines = [f"# Changes to {prose(name)}", *["", "No verified changes."] * (not editions)]
    for edition in editions:
        lines += ["", f"## {prose(title(edition))}"]
        for kind, changes in groupby(edition.changes, lambda change: change.kind):
            lines += ["", f"### {kind.capitalize()}", "", *(f"- {_with_code(change.text)}" for change in changes)]
    return "\n".join(lines)


def _with_code(text: str) -> str:
    """The text with its code spans as they are, and nothing else left to be taken for markup."""
    pieces = CODE_SPAN.split(one_line(text))
    pieces[1::2] = map(code, pieces[1::2])
    pieces[::2] = (" ".join(map(prose, piece.split(" "))) for piece in pieces[::2])
    return "".join(pieces)


def as_feed(sheet: SheetReport, editions: list[Edition]) -> str:
    def urn(*parts: object) -> str:
        return uuid5(NAMESPACE_URL, f"docfresh:{sheet.id}:{parts}").urn

    updated = editions[0].date if editions else sheet.last_verified or date(1970, 1, 1)
    feed = template("feed.xml").render(
        sheet=sheet, editions=editions[:MOST_ENTRIES], updated=updated, urn=urn, title=title
    )
    return printable(feed).replace("\ufffe", "").replace("\uffff", "")
