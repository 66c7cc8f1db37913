"""`schedule`: when it fires, and its forms for cron, systemd, Task Scheduler and GitHub."""

import re
from calendar import day_name, month_name
from datetime import UTC, datetime, timedelta
from itertools import pairwise
from typing import NamedTuple, cast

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


class Firings:
    """When a schedule fires. A last day (L) or a second Monday (#) is refused, as no outside scheduler is given one."""

    def __init__(self, schedule: str, scheduler: str) -> None:
        advice = "Change `schedule` in config.yaml, or use `docfresh schedule` itself."
        self.no_form = DocfreshError(f'{scheduler} has no form of "{schedule}". {advice}')
        if any(mark in schedule.upper().replace("JUL", "") for mark in "L#"):
            raise self.no_form
        cron = CronSim(schedule, datetime(2000, 1, 1))
        fields = (cron.minutes, cron.hours, cron.days, cron.months, cron.weekdays)
        self.minutes, self.hours, self.days, self.months, weekdays = (sorted(cast(set[int], each)) for each in fields)
        self.weekdays = sorted({number % 7 for number in weekdays})
        self.needs_both = cron.day_and  # the day and the weekday; else either will do
        self.times = [60 * hour + minute for hour in self.hours for minute in self.minutes]  # minutes after midnight
        self.gaps = {later - earlier for earlier, later in pairwise(self.times)}


def for_cron(schedule: str, scheduler: str = "Cron") -> str:
    """The schedule in a form that every cron reads alike.

    A field with names, a bare step or a weekday 7 is spelled out in numbers.
    """
    cron, fields = Firings(schedule, scheduler), schedule.split()
    for n, values in enumerate([cron.minutes, cron.hours, cron.days, cron.months, cron.weekdays]):
        has_a_seven = values is cron.weekdays and "7" in fields[n]
        if fields[n][0] != "*" and (has_a_seven or BARE_STEP.search(fields[n]) or re.search("[A-Za-z]", fields[n])):
            fields[n] = ",".join(map(str, values))
    return " ".join(fields)


def for_github(schedule: str) -> str:
    if any(gap < GITHUB_MINUTES for gap in Firings(schedule, "GitHub").gaps):
        raise DocfreshError(
            f'GitHub runs a workflow at most every {GITHUB_MINUTES} minutes, and "{schedule}" asks for more. '
            "Change `schedule` in config.yaml."
        )
    return for_cron(schedule, "GitHub")


def for_systemd(schedule: str) -> list[str]:
    """OnCalendar values. Cron runs when the day or the weekday matches; systemd needs a line for each."""
    cron = Firings(schedule, "systemd")

    def field(values: list[int], size: int) -> str:
        return "*" if len(values) >= size else ",".join(f"{number:02}" for number in values)

    time = f"{field(cron.hours, 24)}:{field(cron.minutes, 60)}:00"
    months, days = field(cron.months, 12), field(cron.days, 31)
    on = "" if len(cron.weekdays) == 7 else ",".join(WEEKDAYS[day][:3] for day in cron.weekdays) + " "
    if cron.needs_both:
        return [f"{on}*-{months}-{days} {time}"]
    return [f"*-{months}-{days} {time}", f"{on}*-{months}-* {time}"]


def for_task_scheduler(schedule: str) -> list[TaskTrigger]:
    """The schedule as triggers of Task Scheduler.

    Evenly spaced times are one trigger that repeats. Days of the month and weekdays need a trigger each.
    """
    cron = Firings(schedule, "Task Scheduler")
    months = [MONTHS[month - 1] for month in cron.months] if len(cron.months) < 12 else []
    days = cron.days if len(cron.days) < 31 else []
    weekdays = [WEEKDAYS[day] for day in cron.weekdays] if len(cron.weekdays) < 7 else []
    dates = [(days, weekdays)] if cron.needs_both else [(days, []), ([], weekdays)] if days and weekdays else [([], [])]
    times, gaps = cron.times, cron.gaps
    runs = [(times[0], min(gaps), times[-1] - times[0])] if len(gaps) == 1 else [(time, 0, 0) for time in times]
    if (cron.needs_both and days and weekdays) or len(runs) * len(dates) > MOST_TRIGGERS:
        raise cron.no_form
    return [
        TaskTrigger(f"{start // 60:02}:{start % 60:02}", every, during, months, *date)
        for start, every, during in runs
        for date in dates
    ]
