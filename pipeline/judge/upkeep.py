"""Findings about a sheet as a whole: its sources, its age and its version."""

from collections.abc import Iterator

from pipeline.bind.case import Case
from pipeline.bind.grounds import Grounds, Source
from pipeline.judge import edits
from pipeline.judge.drafts import Draft
from pipeline.model.finding import Kind
from pipeline.model.source import Role, Status
from pipeline.model.urls import short_name
from pipeline.model.versions import is_older


def source_gone(source: Source) -> Draft:
    message = f"{short_name(source.name)} is gone: {source.reason}."
    hint = "Find its new address and change the sheet's sources, or accept this if the page has no successor."
    evidence = [statement.cite() for statement in source.then.statements[:1]] if source.then else []
    return Draft(Kind.SOURCE_GONE, source.name, (), message, evidence, hint=hint)


def source_findings(case: Case) -> Iterator[Draft]:
    for source in case.sources.values():
        if not source.listed or source.role.is_aid:
            continue
        name = short_name(source.name)
        if source.status is Status.GONE:
            yield source_gone(source)
        elif source.status is Status.UNREADABLE:
            message = f"{name} could not be read: {source.reason}{source.detail and f' ({source.detail})'}."
            yield Draft(Kind.SOURCE_UNREADABLE, source.name, (), message)
        elif source.moved_to:
            draft = Draft(Kind.SOURCE_MOVED, source.name, (), f"{name} has moved to {source.moved_to}.")
            draft.edits = edits.repoint(case.sheet, source.name, source.moved_to)
            yield draft


def overdue(case: Case) -> Iterator[Draft]:
    verified = case.sheet.last_verified
    if verified is None:
        yield Draft(Kind.OVERDUE, case.sheet.id, (), "The sheet has no lastVerified date.")
    elif verified > case.today:
        message = f"The sheet's lastVerified, {verified}, is in the future, so it confirms nothing."
        hint = "Verifying puts the date of the last check in its place. If it is today's, set `timezone`."
        yield Draft(Kind.OVERDUE, case.sheet.id, (str(verified),), message, hint=hint)
    elif (age := (case.today - verified).days) > case.max_age_days:
        message = f"The sheet was last verified on {verified}, {age} days ago; the limit is {case.max_age_days}."
        yield Draft(Kind.OVERDUE, case.sheet.id, (str(verified),), message)


def version_notices(case: Case, newest_released: str | None) -> Iterator[Draft]:
    stated, installed = case.sheet.version or "", case.installed or ""
    if is_older(installed, stated):
        message = (
            f"The installed version, {installed}, is older than the sheet's {stated}, so its help proves nothing "
            "and rows that rest on it alone are unchecked."
        )
        yield Draft(Kind.VERSION, installed, ("older", stated), message, weight=2, hint="Update the CLI.")
    elif is_older(stated, installed):
        message = f"The installed version is {installed}; the sheet describes {stated}."
        yield Draft(Kind.VERSION, installed, ("newer", stated), message)
    if is_older(installed, newest_released):
        message = f"The installed version, {installed}, trails {newest_released} in the changelog."
        yield Draft(
            Kind.VERSION,
            installed,
            ("trails", newest_released or ""),
            message,
            weight=1,
            hint="Update the CLI.",
        )
    for source in case.having(Role.HELP):
        if case.is_outdated(source) and source.version != installed:
            message = f"{source.name} is from version {source.version}, older than {stated}, so it proves nothing."
            yield Draft(
                Kind.VERSION,
                source.name,
                (source.version or "", stated),
                message,
                weight=2,
                hint="Capture it again.",
            )


def new_pages(grounds: Grounds) -> Iterator[Draft]:
    for index in grounds.having(Role.INDEX):
        if index.then and index.now:
            known = {*index.then.page.texts, *(page.name for page in grounds.having(Role.PAGE))}
            for line, url in ((passage.line, passage.text) for passage in index.now.page.passages):
                if url not in known:
                    yield Draft(
                        Kind.NEW_PAGE,
                        url,
                        (),
                        f"The index lists a new page, {url}.",
                        [index.now.origin.cite(line, url)],
                    )
