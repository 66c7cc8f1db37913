"""Notifications through Apprise. Each target hears each thing once, and later if it could not be reached."""

import logging
import re
import sys
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from filelock import FileLock

from pipeline.errors import DocfreshError
from pipeline.files import write_atomically
from pipeline.judge.rule_findings import digest
from pipeline.model.finding import Kind, Verdict
from pipeline.model.report import Report
from pipeline.report.phrases import count, one_line, summary
from pipeline.secrets import Secrets, Unset, without_home
from pipeline.snapshots.cache import cache_folder
from pipeline.snapshots.folder import Folder
from pipeline.snapshots.records import Notified, Told, read_record
from pipeline.workspace.config_file import ConfigFile

FILE = "notified.json"
BAD_NIGHTS = 3  # one or two are weather
LINES, LINE_LENGTH, SUMMARY_LENGTH = 8, 200, 450
TITLE_MARKUP = 16  # characters that a service which has no titles spends on putting one into the body
FAILURE = "/failure"  # in place of a sheet's id, which cannot start with a slash
LONE_NUMBER = re.compile(r"(?<=[ :-])\d+\b(?![.:/]\D)")  # a process id or a time makes no new failure
PINGS = re.compile(r"[@<\[]|://")  # "@everyone", "<!channel>", "[text](link)": a zero-width space makes them text


@dataclass
class News:
    """What is the case now: for each sheet that was checked, its lines by key."""

    lines: dict[str, str] = field(default_factory=dict)
    scopes: set[str] = field(default_factory=set)
    touched: int = 0  # rows that are only counted, in a message that is sent for other news
    summaries: dict[str, str] = field(default_factory=dict)  # the proofreader's, by sheet; they too go with other news

    @classmethod
    def of_failure(cls, errors: Sequence[str], root: Path) -> "News":
        texts = [without_home(error.replace(f"{root}/", "")) for error in errors]
        return cls({f"{FAILURE} {digest(LONE_NUMBER.sub('', text))}": f"The check failed: {text}" for text in texts})

    @classmethod
    def of(cls, report: Report, root: Path) -> "News":
        news = cls.of_failure(report.errors, root)
        news.scopes = {FAILURE, *(sheet.id for sheet in report.sheets)}
        for sheet in report.sheets:
            news.touched += sheet.counts[Verdict.TOUCHED]
            news.summaries |= {sheet.id: f"{sheet.id}: {summary(sheet)}"} if sheet.summary else {}
            sources = {source.source: source for source in sheet.sources}
            for finding in sheet.to_review:
                key = f"{sheet.id} {finding.id}"
                if finding.kind is Kind.SOURCE_UNREADABLE:
                    if (since := sources[finding.subject].since) and (report.date - since).days >= BAD_NIGHTS - 1:
                        news.lines[key] = f"{sheet.id}: {finding.subject} has been unreadable since {since}."
                elif finding.kind is not Kind.TOUCHED:
                    news.lines[key] = f"{sheet.id}: {finding.message}"
        return news


def targets_in(path: Path) -> list[str]:
    """Whom to tell of a failure, even when the failure is in another part of config.yaml."""
    try:
        data = ConfigFile(path).data
    except DocfreshError:
        return []
    targets = data.get("notify") if isinstance(data, dict) else None
    return [target for target in targets if isinstance(target, str)] if isinstance(targets, list) else []


def notify(root: Path, targets: Sequence[str], news: News) -> list[str]:
    """Send each target the news that it has not heard. Returns a warning for each that could not be told."""
    if not targets:
        return []
    try:
        with FileLock(cache_folder(root) / "notify.lock"):  # a check that was locked out reports that, too
            return _notify(root, targets, news)
    except (DocfreshError, OSError) as error:
        return [str(error)]


def _notify(root: Path, targets: Sequence[str], news: News) -> list[str]:
    stored = Folder(root / "snapshots").read(FILE)
    before = read_record(Notified, stored, f"snapshots/{FILE}").targets if stored else {}
    after, warnings = {}, []
    for number, target in enumerate(targets, 1):
        told = before.get(digest(target), Told())
        keys = {key for key in told.keys if key in news.lines or key.partition(" ")[0] not in news.scopes}
        due = told.owed | {key: line for key, line in news.lines.items() if key not in keys}
        if problem := _send(target, due, news) if due else None:
            warnings.append(f"notify: target {number} was not told ({problem}); it will be next time.")
            owed = {key: line for key, line in due.items() if key.startswith(FAILURE)}
            after[digest(target)] = Told(keys=sorted(keys), owed=owed)
        else:
            after[digest(target)] = Told(keys=sorted(keys | news.lines.keys()))
    if (text := Notified(targets=after).text()) != stored:
        write_atomically(root / "snapshots" / FILE, text)
    return warnings


def _send(target: str, due: dict[str, str], news: News) -> str | None:
    import apprise  # slow to import, and most nights there is nothing to tell

    logging.getLogger("apprise").disabled = True  # it logs URLs
    sender = apprise.Apprise()
    try:
        if not sender.add(Secrets().expand(target)):
            return "Apprise does not know that kind of URL"
    except Unset as error:
        return str(error)
    failures = sum(key.startswith(FAILURE) for key in due)
    title = "docfresh: the check failed" if failures else f"docfresh: {count(len(due), 'new finding')}"
    room = sys.maxsize
    for service in sender:
        if service.overflow_mode == apprise.OverflowMode.UPSTREAM:  # it would be sent whole, and refused every night
            service.overflow_mode = apprise.OverflowMode.TRUNCATE
            room = min(room, service.body_maxlen - len(title) - TITLE_MARKUP)
    said = [text for name, text in news.summaries.items() if any(key.startswith(f"{name} ") for key in due)]
    top = "".join(f"{_as_text(text, SUMMARY_LENGTH)}\n" for text in said[:1] if room > 2 * SUMMARY_LENGTH)
    body = top + _body(list(due.values()), news.touched, room - len(top))
    sent = sender.notify(title=title, body=body, body_format=apprise.NotifyFormat.TEXT)
    return None if sent else "it could not be reached, or refused the message"


def _body(news: list[str], touched: int, room: int) -> str:
    """As many whole lines as fit, and a count of the rest. Where not even one does, Apprise cuts it."""
    lines = [_as_text(line, LINE_LENGTH) for line in news[:LINES]]
    while True:
        more = [f"... and {len(news) - len(lines)} more."] if len(news) > len(lines) else []
        more += [f"Touched, and probably still true: {count(touched, 'row')}."] if touched else []
        if len(body := "\n".join([*lines, *more])) <= room or len(lines) == 1:
            return body
        lines.pop()


def _as_text(line: str, length: int) -> str:
    return PINGS.sub("\\g<0>\u200b", one_line(line)[:length])
