"""`schedule` in the forms that cron, systemd and GitHub take."""

import re
from collections.abc import Collection, Iterable
from datetime import datetime
from itertools import pairwise

from cronsim import CronSim

from pipeline.errors import DocfreshError

WEEKDAYS = ("Sun", "Mon", "Tue", "Wed", "Thu", "Fri", "Sat")
BARE_STEP = re.compile(r"(?:^|,)\w+/")  # "5/10", which needs a range in cron
GITHUB_MINUTES = 5  # the shortest interval that GitHub accepts


def _parsed(schedule: str, scheduler: str) -> CronSim:
    """None of the three knows a last day (L) or a second Monday (#)."""
    if any(mark in schedule.upper().replace("JUL", "") for mark in "L#"):
        raise DocfreshError(
            f'{scheduler} has no form of "{schedule}". Change `schedule` in config.yaml, '
            "or use `docfresh schedule` itself."
        )
    return CronSim(schedule, datetime(2000, 1, 1))


def _numbers(values: Iterable[object]) -> list[int]:
    return sorted(value for value in values if isinstance(value, int))


def for_cron(schedule: str, scheduler: str = "Cron") -> str:
    """A field with names, a bare step or a weekday 7 is spelled out in numbers, which every cron reads alike."""
    cron, fields = _parsed(schedule, scheduler), schedule.split()
    weekdays = {number % 7 for number in _numbers(cron.weekdays)}
    meant: list[Iterable[object]] = [cron.minutes, cron.hours, cron.days, cron.months, weekdays]
    for n, values in enumerate(meant):
        has_a_seven = values is weekdays and "7" in fields[n]
        if fields[n][0] != "*" and (has_a_seven or BARE_STEP.search(fields[n]) or re.search("[A-Za-z]", fields[n])):
            fields[n] = ",".join(map(str, _numbers(values)))
    return " ".join(fields)


def for_github(schedule: str) -> str:
    cron = _parsed(schedule, "GitHub")
    times = [60 * hour + minute for hour in _numbers(cron.hours) for minute in _numbers(cron.minutes)]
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
    weekdays = [name for number, name in enumerate(WEEKDAYS) if {number, number + 7} & set(cron.weekdays)]
    on = "" if len(weekdays) == 7 else ",".join(weekdays) + " "
    if cron.day_and:
        return [f"{on}*-{months}-{days} {time}"]
    return [f"*-{months}-{days} {time}", f"{on}*-{months}-* {time}"]
