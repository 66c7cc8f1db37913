"""`docfresh schedule`: runs `check` in a child process, so that no run can take the scheduler down with it."""

import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime

from apscheduler.schedulers.background import BackgroundScheduler
from apscheduler.triggers.base import BaseTrigger

from pipeline.errors import DocfreshError
from pipeline.model.config import Config
from pipeline.model.report import Exit
from pipeline.nightly.alerts import News, notify
from pipeline.nightly.calendars import next_run
from pipeline.publish.latest import publish_failure
from pipeline.snapshots.cache import Run, open_cache
from pipeline.workspace.workspace import Workspace

# Seconds between looks at the clock and at config.yaml. A timer stands still while a laptop sleeps.
TICK = 15
OUTCOMES = {
    0: "nothing needs review",
    1: "there are findings to review",
    2: "it failed",
    3: "a source could not be read",
}


class Cron(BaseTrigger):  # type: ignore[misc]
    """A trigger that fires as cron would.

    APScheduler's own cron trigger numbers the weekdays otherwise, and fires twice when the clocks go back.
    """

    def __init__(self, config: Config) -> None:
        self.config = config

    def get_next_fire_time(self, previous_fire_time: datetime | None, now: datetime) -> datetime:
        return next_run(self.config, previous_fire_time or now).astimezone(UTC)


class Scheduler:
    def __init__(self, workspace: Workspace, log: Callable[[str], None]) -> None:
        self._workspace, self._log = workspace, log
        self._scheduler = BackgroundScheduler(timezone=UTC)
        self._stopping = threading.Event()
        self._child: subprocess.Popen[bytes] | None = None

    def run_until_interrupted(self, now: datetime) -> None:
        config = self._workspace.config
        first = next_run(config, self._last_run() or now)
        if first < now:
            self._log(f"The run due at {first:%Y-%m-%d %H:%M %Z} was missed; making it up now.")
        else:
            self._log_next(now)
        self._scheduler.add_job(
            self._check,
            Cron(config),
            id="check",
            next_run_time=max(first, now),
            coalesce=True,
            misfire_grace_time=None,
        )
        self._scheduler.start()
        with suppress(KeyboardInterrupt):
            while True:
                time.sleep(TICK)  # on Windows, Ctrl+C would not cut short a wait for an event
                self._reread()
                self._scheduler.wakeup()
        self._stopping.set()
        if self._child:
            self._child.terminate()
        self._scheduler.shutdown()
        self._log("Stopped.")

    def _last_run(self) -> datetime | None:
        files = self._workspace.sheets()[0]
        with open_cache(self._workspace.root) as cache:
            runs = [cache.get(Run, file.sheet.id) for file in files]
        return max((run.at for run in runs if run), default=None)

    def _reread(self) -> None:
        """Read config.yaml again, and follow a new schedule.

        A broken config keeps the old schedule; the next check reports the fault.
        """
        old = self._workspace.config
        with suppress(DocfreshError):
            self._workspace = Workspace.open(self._workspace.path)
        new = self._workspace.config
        if (new.schedule, new.timezone) != (old.schedule, old.timezone):
            self._scheduler.reschedule_job("check", trigger=Cron(new))
            self._log_next(datetime.now(UTC))

    def _log_next(self, now: datetime) -> None:
        self._log(f"The next check is at {next_run(self._workspace.config, now):%Y-%m-%d %H:%M %Z}.")

    def _check(self) -> None:
        workspace = self._workspace
        try:
            command = [sys.executable, "-P", "-m", "pipeline", "check", "--config", str(workspace.path)]
            self._child = subprocess.Popen(command, stdin=subprocess.DEVNULL)
            code = self._child.wait()
        except OSError:
            code = -1
        if self._stopping.is_set():
            return
        self._log(f"The check ended: {OUTCOMES.get(code, 'it was killed, or could not start')}.")
        if code not in list(Exit):  # it had no chance to tell anyone itself
            publish_failure(workspace.root, "The check was killed, or could not start.", datetime.now(UTC))
            with suppress(DocfreshError):
                notify(
                    workspace.root,
                    workspace.config.notify,
                    News.of_failure(["it was killed, or could not start."], workspace.root),
                )
        self._log_next(datetime.now(UTC))
