"""When the schedule fires, as cron would have it."""

from datetime import UTC, datetime, timedelta

from cronsim import CronSim

from pipeline.model.config import Config

GRACE = timedelta(hours=2)  # a run may take a while, and hosted schedulers start late


def next_run(config: Config, after: datetime) -> datetime:
    """The first time after `after` at which the schedule fires.

    A time that the clocks skip runs right after the gap; one that they repeat runs once.
    """
    start = after.astimezone(config.zone)
    return next(time for time in CronSim(config.schedule, start) if time.astimezone(UTC) > after.astimezone(UTC))


def is_overdue(config: Config, last: datetime, now: datetime) -> bool:
    return next_run(config, last).astimezone(UTC) + GRACE < now
