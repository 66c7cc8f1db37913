"""What a night's readings do to a sheet's state. A bad reading is never a change."""

import shlex
from collections.abc import Collection
from dataclasses import replace
from datetime import date

from pipeline import limits
from pipeline.model.source import Format, Gone, Got, Reading, Role, Snapshot, Status, Unreadable
from pipeline.model.versions import is_older
from pipeline.patterns import regex
from pipeline.read import stand_ins
from pipeline.read.stamps import differ_in_stamps_alone
from pipeline.snapshots.cache import Reader
from pipeline.snapshots.state import Kept, State

NO_HELP = Snapshot(Format.HELP, "")
NO_SUCH_COMMAND = "it prints the help of the command above it, so the program has no help for that subcommand"
PARAMETERS = regex(r"[?;].*")  # of a URL


def take_in(
    state: State,
    described: str | None,
    readings: dict[str, tuple[Role, Reading]],
    today: date,
    read: Reader,
    trusted: Collection[str] = (),
) -> list[str]:
    """Update `state` with a night's readings. Returns the sources that were left alone, as their program is older.

    Their stored text is from a newer program than tonight's. `described` is the sheet's version. Taking in the same
    readings once more changes nothing.
    """
    newer = []
    helps = {
        name: got.snapshot.text for name, (role, got) in readings.items() if role is Role.HELP and isinstance(got, Got)
    }
    for name, (role, reading) in readings.items():
        kept = replace(state.sources.get(name) or Kept(role, Status.OK, today), role=role)
        if isinstance(reading, Got) and name not in trusted and _is_from_an_older_program(reading, kept):
            newer.append(name)
            installed = reading.version or reading.snapshot.text.strip()
            state.sources[name] = replace(kept, status=Status.OK, reason=None, installed=installed)
            continue
        is_help = isinstance(reading, Got) and name in helps and not is_older(reading.version, described)
        if (
            isinstance(reading, Got)
            and is_help
            and _is_a_parents_help(name, helps, reading, kept, read, name in trusted)
        ):
            # The subcommand has no help of its own. If it had, all that it defined is removed.
            reading = replace(reading, snapshot=NO_HELP) if kept.verified else Gone(NO_SUCH_COMMAND)
        elif isinstance(reading, Got):
            reading = _examined(name, reading, kept.latest or kept.verified, read, name in trusted)
        if isinstance(reading, Got):
            outdated = is_older(reading.version, described)
            state.sources[name] = _with_text(kept, reading, today, outdated)
        else:
            status = Status.GONE if isinstance(reading, Gone) else Status.UNREADABLE
            # The first reason stands, so that one more night of the same outage changes no file.
            # And a page that was gone has not come back just because its host is down.
            if kept.status not in (status, Status.GONE):
                kept = replace(kept, status=status, since=today, reason=reading.reason)
            state.sources[name] = kept
    return newer


def drop_unlisted(state: State, listed: Collection[str]) -> None:
    """Remove from `state` the sources that are no longer listed.

    A page or a probe with a baseline stays until the next review, as rows are still judged against its past.
    """
    for name, kept in list(state.sources.items()):
        if name not in listed and kept.role is not Role.LEAD and (kept.role.is_aid or not kept.verified):
            del state.sources[name]


def _is_from_an_older_program(got: Got, kept: Kept) -> bool:
    """Whether the reading comes from an older version of the program than the stored text did.

    A laptop that lags must not erase what the nightly job has seen.
    """
    if kept.latest and kept.role is Role.VERSION:
        return is_older(got.snapshot.text, kept.latest.text)
    return kept.latest is not None and is_older(got.version, kept.version)


def _is_a_parents_help(name: str, helps: dict[str, str], got: Got, kept: Kept, read: Reader, trusted: bool) -> bool:
    if stand_ins.repeats_a_parent(name, helps):
        return True
    last = kept.latest or kept.verified
    if trusted or last is None or last == got.snapshot:
        return False
    return stand_ins.became_a_parents(name, read(name, got.snapshot), read(name, last))


def _examined(name: str, got: Got, last: Snapshot | None, read: Reader, trusted: bool) -> Reading:
    if got.snapshot.format is Format.LIST:
        return got
    if got.snapshot == last:  # a release with higher limits may have stored it; no shorter text can be over ours
        refusal = read(name, last).refusal if len(last.text) > limits.PAGE_BLOCKS else None
        return Unreadable(refusal) if refusal else got
    page, last_page = read(name, got.snapshot), read(name, last) if last else None
    if (trusted or got.is_local) and not page.refusal:
        return got
    why = stand_ins.stands_in(page, last_page)
    if last and last_page and not why and stand_ins.translated(page, last_page, got.snapshot.text, last.text):
        why = "it is in another language than before"
    if got.landed_at and not why and stand_ins.is_another_page(page, last_page, name, got.landed_at):
        return Gone(f"it redirects to {got.landed_at}, which is about something else")
    if last and last_page and not why:
        cut_short = not got.framed and stand_ins.cut_short(got.snapshot.text, last.text)
        why = "it seems to be cut short" if cut_short else stand_ins.collapsed(page, last_page)
    if why and "needs JavaScript" in why and got.snapshot.format is Format.HTML:
        why += ". If scripts draw it, set `render: true` for it under fetch.pages in config.yaml"
    if why and not page.refusal:
        return Unreadable(f"{why}. If it really is like that now, run `docfresh check --trust {shlex.quote(name)}`")
    return Unreadable(why) if why else got


def is_same_text(one: Snapshot, other: Snapshot) -> bool:
    """Whether two snapshots differ in stamps at most.

    Any other difference is stored, even one that no reader of today can see.
    """
    return one == other or (one.format is other.format and differ_in_stamps_alone(one.text, other.text))


def _with_text(kept: Kept, got: Got, today: date, outdated: bool) -> Kept:
    earlier = (snapshot for snapshot in (kept.latest, kept.verified) if snapshot)
    latest = next((snapshot for snapshot in earlier if is_same_text(snapshot, got.snapshot)), got.snapshot)
    if outdated and kept.verified:
        latest = kept.latest or kept.verified  # an older program must not erase what a newer one said
    moved_to = got.landed_at if got.permanent else None
    if moved_to and kept.moved_to and PARAMETERS.sub("", moved_to) == PARAMETERS.sub("", kept.moved_to):
        moved_to = kept.moved_to  # a query or a session id may differ on every request
    status = Status.MOVED if moved_to else Status.OK
    starts_baseline = not outdated and kept.role not in (Role.CHANGELOG, Role.LEAD)
    return Kept(
        role=kept.role,
        status=status,
        since=kept.since if kept.status is status else today,
        moved_to=moved_to,
        version=got.version,
        latest=latest,
        verified=kept.verified or (latest if starts_baseline else None),
    )
