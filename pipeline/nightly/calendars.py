"""`schedule`: when it fires, and its forms for cron, systemd, Task Scheduler and GitHub."""

import re
from calendar import day_name, month_name
from collections.abc import Collection, Iterable
from datetime import UTC, datetime, timedelta
from itertools import pairwise
from typing import NamedTuple

from cronsim import CronSim

from pipeline.errors import DocfreshError
from pipeline.model.config import Config

GRACE = timedelta(hours=2)  # a run may take a while, and hosted schedulers start late
WEEKDAYS = (day_name[6], *day_name[:6])  # from Sunday, as cron counts
MONTHS = month_name[1:]
BARE_STEP = re.compile(r"(?:^|,)\w+/")  # "5/10", which needs a range in cron
GITHUB_MINUTES = 5  # the shortest interval that GitHub accepts
MOST_TRIGGERS = 48  # in one task of Task Scheduler


def next_run(config: Config, after: datetime) -> datetime:
    """The first time after `after` at which the schedule fires.

    A time that the clocks skip runs right after the gap; one that they repeat runs once.
    """
    start = after.astimezone(config.zone)
    return next(time for time in CronSim(config.schedule, start) if time.astimezone(UTC) > after.astimezone(UTC))


def is_overdue(config: Config, last: datetime, now: datetime) -> bool:
    return next_run(config, last).astimezone(UTC) + GRACE < now


class TaskTrigger(NamedTuple):
    """One calendar trigger of Task Scheduler. An empty list stands for all."""

    start: str  # "03:17"
    every: int  # minutes between repeats, or 0 for none
    during: int  # minutes from the start to the last repeat
    months: list[str]
    days: list[int]
    weekdays: list[str]


def _parsed(schedule: str, scheduler: str) -> CronSim:
    """The parsed schedule. Refuses a last day (L) or a second Monday (#), which is given to no outside scheduler."""
    if any(mark in schedule.upper().replace("JUL", "") for mark in "L#"):
        raise _no_form(schedule, scheduler)
    return CronSim(schedule, datetime(2000, 1, 1))


def _no_form(schedule: str, scheduler: str) -> DocfreshError:
    return DocfreshError(
        f'{scheduler} has no form of "{schedule}". Change `schedule` in config.yaml, or use `docfresh schedule` itself.'
    )


def _numbers(values: Iterable[object]) -> list[int]:
    return sorted(value for value in values if isinstance(value, int))


def _times(cron: CronSim) -> list[int]:
    """The times of day at which it fires, in minutes after midnight."""
    return [60 * hour + minute for hour in _numbers(cron.hours) for minute in _numbers(cron.minutes)]


def _weekdays(cron: CronSim) -> list[str]:
    return [name for number, name in enumerate(WEEKDAYS) if {number, number + 7} & set(cron.weekdays)]


def for_cron(schedule: str, scheduler: str = "Cron") -> str:
    """The schedule in a form that every cron reads alike.

    A field with names, a bare step or a weekday 7 is spelled out in numbers.
    """
    cron, fields = _parsed(schedule, scheduler), schedule.split()
    weekdays = {number % 7 for number in _numbers(cron.weekdays)}
    meant: list[Iterable[object]] = [cron.minutes, cron.hours, cron.days, cron.months, weekdays]
    for n, values in enumerate(meant):
        has_a_seven = values is weekdays and "7" in fields[n]
        if fields[n][0] != "*" and (has_a_seven or BARE_STEP.search(fields[n]) or re.search("[A-Za-z]", fields[n])):
            fields[n] = ",".join(map(str, _numbers(values)))
    return " ".join(fields)


def for_github(schedule: str) -> str:
    times = _times(_parsed(schedule, "GitHub"))
    if any(later - earlier < GITHUB_MINUTES for earlier, later in pairwise(times)):
        raise DocfreshError(
            f'GitHub runs a workflow at most every {GITHUB_MINUTES} minutes, and "{schedule}" asks for more. '
            "Change `schedule` in config.yaml."
        )
    return for_cron(schedule, "GitHub")


def for_systemd(schedule: str) -> list[str]:
    """OnCalendar values. Cron runs when the day or the weekday matches; systemd needs a line for each."""
    cron = _parsed(schedule, "systemd")

    def field(values: Collection[object], size: int) -> str:
        return "*" if len(values) >= size else ",".join(f"{number:02}" for number in _numbers(values))

    time = f"{field(cron.hours, 24)}:{field(cron.minutes, 60)}:00"
    months, days = field(cron.months, 12), field(cron.days, 31)
    weekdays = [name[:3] for name in _weekdays(cron)]
    on = "" if len(weekdays) == 7 else ",".join(weekdays) + " "
    if cron.day_and:
        return [f"{on}*-{months}-{days} {time}"]
    return [f"*-{months}-{days} {time}", f"{on}*-{months}-* {time}"]


def for_task_scheduler(schedule: str) -> list[TaskTrigger]:
    """The schedule as triggers of Task Scheduler.

    Evenly spaced times are one trigger that repeats. Days of the month and weekdays need a trigger each.
    """
    cron = _parsed(schedule, "Task Scheduler")
    months = [MONTHS[month - 1] for month in _numbers(cron.months)] if len(cron.months) < 12 else []
    days = _numbers(cron.days) if len(cron.days) < 31 else []
    weekdays = _weekdays(cron) if len(_weekdays(cron)) < 7 else []
    dates = [(days, weekdays)] if cron.day_and else [(days, []), ([], weekdays)] if days and weekdays else [([], [])]
    times = _times(cron)
    gaps = {later - earlier for earlier, later in pairwise(times)}
    runs = [(times[0], min(gaps), times[-1] - times[0])] if len(gaps) == 1 else [(time, 0, 0) for time in times]
    if (cron.day_and and days and weekdays) or len(runs) * len(dates) > MOST_TRIGGERS:
        raise _no_form(schedule, "Task Scheduler")
    return [
        TaskTrigger(f"{start // 60:02}:{start % 60:02}", every, during, months, *date)
        for start, every, during in runs
        for date in dates
    ]
