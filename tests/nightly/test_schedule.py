import shutil
import signal
import subprocess
from datetime import UTC, datetime, timedelta

import pytest
from ruamel.yaml import YAML

from pipeline.model.config import Config
from pipeline.nightly.recipes import calendars
from pipeline.nightly.scheduler import Cron
from tests.support.space import DOCFRESH, program


def fire_times(schedule, start, count, zone="America/New_York"):
    config = Config(schedule=schedule, timezone=zone)
    times, now = [None], datetime.fromisoformat(start).replace(tzinfo=config.zone)
    for _ in range(count):
        times.append(Cron(config).get_next_fire_time(times[-1], now))
    return [f"{time.astimezone(config.zone):%a %d %H:%M}" for time in times[1:]]


@pytest.mark.parametrize(
    ("schedule", "start", "expected"),
    [
        ("30 2 * * *", "2030-03-09", ["Sat 09 02:30", "Sun 10 03:00", "Mon 11 02:30"]),
        ("30 1 * * *", "2030-11-02", ["Sat 02 01:30", "Sun 03 01:30", "Mon 04 01:30"]),
        ("0 9 * * 0", "2030-01-01", ["Sun 06 09:00"]),
        ("0 9 * * 7", "2030-01-01", ["Sun 06 09:00"]),
        ("0 9 2 * 5", "2030-01-01", ["Wed 02 09:00", "Fri 04 09:00"]),
        ("@daily", "2030-01-01", ["Wed 02 00:00"]),
    ],
)
def test_the_schedule_is_read_as_cron_reads_it(schedule, start, expected):
    assert fire_times(schedule, start, len(expected)) == expected


@pytest.mark.parametrize(("broken", "outcome"), [(False, "nothing needs review"), (True, "it failed")])
def test_one_missed_run_is_made_up_and_sigterm_stops_cleanly(space, broken, outcome):
    space.now = datetime.now(UTC) - timedelta(days=5)
    space.check()
    assert "OVERDUE" in space.run("status").stdout
    if broken:
        space.write("data/bad.json", "{")
    with subprocess.Popen(
        [*DOCFRESH, "schedule"], cwd=space.root, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
    ) as child:
        log = ""
        while "The next check is at" not in log and (line := child.stdout.readline()):
            log += line
        child.send_signal(signal.SIGTERM)
        log += child.communicate(timeout=30)[0]
    assert child.returncode == 0 and "was missed" in log and log.endswith("Stopped.\n")
    assert log.count("The check ended") == 1 and outcome in log
    assert "OVERDUE" not in space.run("status").stdout


def test_the_cron_line_runs_in_an_empty_environment_from_anywhere(space, monkeypatch):
    space.script('case "$1" in update) touch "${0%/*}/updated";; *) echo "Usage: kiln é";; esac')
    space.configure(tool={"help": [["kiln", "--help"]], "update": ["kiln", "update"]})
    monkeypatch.setenv("PATH", f"{space.root / 'bin'}:/usr/bin:/bin")
    command = space.run("schedule", "--print", "cron").stdout.strip().split("\n")[-1].split(" ", 5)[5]

    def cron():
        return subprocess.run(
            ["/bin/sh", "-c", command], env={"LC_ALL": "C"}, cwd="/", capture_output=True, check=False
        )

    first = cron()
    assert (first.returncode, first.stderr) == (0, b"") and (space.root / "bin/updated").exists()
    assert b"baseline" in first.stdout and cron().stdout == b""
    space.change("buzzer", "büzzer →")
    second = cron()
    assert (second.returncode, second.stderr) == (1, b"") and b"--beep" in second.stdout


def test_systemd_accepts_the_units(space, tmp_path):
    space.configure(
        schedule="5 4 1 * mon-fri", timezone="Europe/Lisbon", tool={"update": ["sh", "-c", "echo 100% $HOME"]}
    )
    units = []
    for unit in space.run("schedule", "--print", "systemd").stdout.split("# ---- ")[1:]:
        name, _, text = unit.partition("\n")
        units.append(tmp_path / name.rpartition("/")[2])
        units[-1].write_text(text)
    done = subprocess.run([program("systemd-analyze"), "verify", *units], capture_output=True, text=True, check=False)
    assert (done.returncode, "docfresh." in done.stderr, len(units)) == (0, False, 2)


@pytest.mark.parametrize(
    ("schedule", "expected"),
    [
        ("17 3 * * *", ["*-*-* 03:17:00"]),
        ("*/30 8-9 * jul 0", ["Sun *-07-* 08,09:00,30:00"]),
        ("0 0 1 * 5", ["*-*-01 00:00:00", "Fri *-*-* 00:00:00"]),
    ],
)
def test_calendars(schedule, expected):
    assert calendars(schedule) == expected


def test_the_workflow(space):
    space.configure(notify=["${HOOK}"], tool={"update": ["kiln", "update"]})
    text = space.run("schedule", "--print", "github").stdout
    steps = {step.get("name"): step for step in YAML(typ="safe").load(text)["jobs"]["check"]["steps"]}
    assert "kiln update" in steps["Install or update the CLI"]["run"]
    assert steps["Check"]["env"] == {"HOOK": "${{ secrets.HOOK }}"}
    if actionlint := shutil.which("actionlint"):
        assert subprocess.run([actionlint, "-"], input=text, text=True, check=False).returncode == 0
