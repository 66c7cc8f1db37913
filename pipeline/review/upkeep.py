"""Findings about a sheet as a whole: its sources, its age and its version."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import date
from functools import partial

from pipeline.judge import edits
from pipeline.judge.drift.removals import source_gone
from pipeline.judge.rule_findings import Finding
from pipeline.model.finding import Kind
from pipeline.model.report import SourceReport
from pipeline.model.sheet import Sheet
from pipeline.model.source import Format, Role, Snapshot, Status, Unreadable
from pipeline.model.urls import is_url, short_name
from pipeline.model.versions import is_older
from pipeline.read.formats.html_page import unmatched
from pipeline.read.formats.page_part import WHOLE, part_of_page
from pipeline.snapshots.archive import Archive

UPDATE = "Update the program."
RESTORE = "Bring it back or change `sources` in config.yaml, or accept this if it has no successor."
RESELECT = "Change it under fetch.pages in config.yaml, or accept this if that part of the page is gone."


def upkeep_findings(archive: Archive, newest_released: str | None, today: date) -> Iterator[Finding]:
    yield from _of_sources(archive)
    yield from _of_selectors(archive)
    yield from _overdue(archive.sheet, today, archive.config.max_age_days)
    yield from _of_versions(archive, newest_released)
    yield from _new_pages(archive)


def source_report(archive: Archive, name: str) -> SourceReport:
    kept = archive.kept[name]
    failure = archive.failures.get(name) if kept.status is Status.UNREADABLE else None
    return SourceReport(
        source=name,
        role=kept.role,
        status=kept.status,
        since=kept.since if name in archive.state.sources else None,
        reason=failure.reason if failure else kept.reason,
        moved_to=kept.moved_to,
        digest=kept.latest.digest if kept.latest else None,
        outdated=archive.is_outdated(name),
    )


def _of_sources(archive: Archive) -> Iterator[Finding]:
    for name, kept in archive.kept.items():
        if name not in archive.roles and kept.role is Role.PAGE and kept.verified and not is_url(name):
            why = "config.yaml does not name it, and no folder or glob there gives it"
            yield replace(source_gone(name, why), hint=RESTORE)
    for name in (name for name, role in archive.roles.items() if not role.is_aid):
        kept = archive.kept[name]
        if kept.status is Status.GONE:
            opening = baseline.statements[:1] if (baseline := archive.baseline(name)) else []
            gone = replace(source_gone(name, kept.reason), evidence=[statement.cite() for statement in opening])
            yield gone if is_url(name) or kept.role is Role.HELP else replace(gone, hint=RESTORE)
        elif kept.status is Status.UNREADABLE:
            fault = archive.failures.get(name) or Unreadable(kept.reason or "")
            message = f"{short_name(name)} could not be read: {fault.reason}{fault.detail and f' ({fault.detail})'}."
            yield Finding(Kind.SOURCE_UNREADABLE, name, (), message)
        elif kept.moved_to:
            message = f"{short_name(name)} has moved to {kept.moved_to}."
            yield Finding(Kind.SOURCE_MOVED, name, (), message, edits=edits.repoint(archive.sheet, name, kept.moved_to))


def _of_selectors(archive: Archive) -> Iterator[Finding]:
    """A finding for each CSS selector in config.yaml that matches nothing in its page.

    One pattern may cover many pages, so a `drop` is missed only where the baseline has its match.
    """

    def lacking(text: Snapshot | None, selectors: tuple[str, ...]) -> list[str]:
        if not text or text.format is not Format.HTML:
            return list(selectors)
        return archive.cache.result(f"{text.digest} {selectors}", list[str], partial(unmatched, text.text, selectors))

    for name in (*archive.having(Role.PAGE), *archive.having(Role.CHANGELOG)):
        kept, part = archive.kept[name], part_of_page(archive.config.fetch, name)
        if part == WHOLE or not kept.latest or kept.status not in (Status.OK, Status.MOVED):
            continue
        now, then = (lacking(text, (*part.only, *part.drop)) for text in (kept.latest, kept.verified))
        whole = ", so the whole page is read" if part.only and set(part.only) <= set(now) else ""
        page = short_name(name) + (", which is not HTML" if kept.latest.format is not Format.HTML else "")
        for selector in (each for each in now if each in part.only or each not in then):
            key = "only" if selector in part.only else "drop"
            message = f"The selector `{selector}` of `{key}` matches nothing in {page}{whole}."
            yield Finding(Kind.SOURCE_GONE, name, (key, selector), message, hint=RESELECT)


def _overdue(sheet: Sheet, today: date, max_age_days: int) -> Iterator[Finding]:
    verified = sheet.last_verified
    if verified is None:
        yield Finding(Kind.OVERDUE, sheet.id, (), "The sheet has no lastVerified date.")
    elif verified > today:
        message = f"The sheet's lastVerified, {verified}, is in the future, so it confirms nothing."
        hint = "Verifying puts the date of the last check in its place. If it is today's, set `timezone`."
        yield Finding(Kind.OVERDUE, sheet.id, (str(verified),), message, hint=hint)
    elif (age := (today - verified).days) > max_age_days:
        message = f"The sheet was last verified on {verified}, {age} days ago; the limit is {max_age_days}."
        yield Finding(Kind.OVERDUE, sheet.id, (str(verified),), message)


def _of_versions(archive: Archive, newest_released: str | None) -> Iterator[Finding]:
    stated, installed = archive.sheet.version or "", archive.installed or ""
    if is_older(installed, stated):
        message = (
            f"The installed version, {installed}, is older than the sheet's {stated}, so its help proves nothing "
            "and rows that rest on it alone are unchecked."
        )
        yield Finding(Kind.VERSION, installed, ("older", stated), message, weight=2, hint=UPDATE)
    elif is_older(stated, installed):
        message = f"The installed version is {installed}; the sheet describes {stated}."
        yield Finding(Kind.VERSION, installed, ("newer", stated), message)
    if is_older(installed, newest_released):
        message = f"The installed version, {installed}, is older than {newest_released} in the changelog."
        yield Finding(Kind.VERSION, installed, ("trails", newest_released or ""), message, weight=1, hint=UPDATE)
    for name in filter(archive.is_outdated, archive.having(Role.HELP)):
        if (version := archive.kept[name].installed or archive.kept[name].version or "") != installed:
            message = f"{name} is from version {version}, older than {stated}, so it proves nothing."
            yield Finding(Kind.VERSION, name, (version, stated), message, weight=2, hint="Capture it again.")


def _new_pages(archive: Archive) -> Iterator[Finding]:
    for name in archive.having(Role.INDEX):
        if (then := archive.baseline(name)) and (now := archive.latest(name)):
            known = {*then.page.texts, *archive.having(Role.PAGE)}
            for line, url in ((each.line, each.text) for each in now.page.passages if each.text not in known):
                message = f"The index lists a new page, {url}."
                yield Finding(Kind.NEW_PAGE, url, (), message, [now.origin.cite(line, url)])
