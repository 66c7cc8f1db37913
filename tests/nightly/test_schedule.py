import json
import os
import shutil
import signal
import subprocess
import sys
from datetime import UTC, datetime, timedelta

import pytest
from ruamel.yaml import YAML

from pipeline.collect import probe
from pipeline.model.config import Config
from pipeline.nightly import calendars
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
    space.write_sheet()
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
    assert calendars.for_systemd(schedule) == expected


def workflow(space):
    text = space.run("schedule", "--print", "github").stdout
    data = YAML(typ="safe").load(text)
    return text, data["on"]["schedule"], {step.get("name"): step for step in data["jobs"]["check"]["steps"]}


def test_the_workflow(space):
    env = {"PATH": "${HOME}/bin:${PATH}", "OUT": "${RUNNER_TEMP}"}
    space.configure(notify=["${HOOK}"], schedule="0 6 * * 5-7", timezone="Asia/Tokyo", tool={"env": env})
    text, schedule, steps = workflow(space)
    assert schedule == [{"cron": "0 6 * * 0,5,6", "timezone": "Asia/Tokyo"}]
    assert steps["Check"]["env"] == {"HOOK": "${{ secrets.HOOK }}"} and "--update" in steps["Check"]["run"]
    if actionlint := shutil.which("actionlint"):
        assert subprocess.run([actionlint, "-"], input=text, text=True, check=False).returncode == 0


def test_the_workflow_for_pull_requests_stays_offline(space):
    data = YAML(typ="safe").load(space.run("schedule", "--print", "github-pr").stdout)
    name, *arguments = data["jobs"]["check"]["steps"][-1]["run"].split()
    assert (name, data["permissions"]) == ("docfresh", {"contents": "read"})
    space.night()
    space.site.requests.clear()
    space.write_sheet(["--soak :: Default `1m`."])
    assert "::error file=data/kiln.json" in space.run(*arguments).stdout and space.site.requests == []


def test_the_workflow_commits_on_a_quiet_night_too(space):
    def run(script, **env):
        env = {**os.environ, "GIT_CONFIG_GLOBAL": os.devnull, **env}
        return subprocess.run(
            ["bash", "-ec", script], cwd=space.root, env=env, capture_output=True, text=True, check=True
        )

    space.check()
    run(
        f"{program('git')} init -b main; git add .; git -c user.name=t -c user.email=t@kiln.test commit -m first;"
        "git clone --bare . ../origin; git remote add origin ../origin; git push -u origin main",
    )
    assert "--record" in workflow(space)[2]["Check"]["run"] and space.night(record=True).findings == []
    for _ in range(2):
        run(workflow(space)[2]["Commit the snapshots"]["run"])
    assert run("git -C ../origin rev-list --count main").stdout.strip() == "2"


@pytest.mark.parametrize(
    ("kind", "schedule"),
    [("github", "0 3 * * 1#2"), ("github", "*/2 * * * *"), ("cron", "0 3 L * *"), ("systemd", "0 3 * * 5L")],
)
def test_a_schedule_that_the_scheduler_would_reject_is_not_printed(space, kind, schedule):
    space.configure(schedule=schedule)
    done = space.run("schedule", "--print", kind)
    assert (done.returncode, done.stdout) == (2, "") and schedule in done.stderr


@pytest.mark.parametrize(
    ("schedule", "expected"),
    [
        ("*/30 7 * * 1-5", "*/30 7 * * 1-5"),
        ("5/20 3 * jul 7", "5,25,45 3 * 7 0"),
        ("0 3 */7 * mon-wed", "0 3 */7 * 1,2,3"),
    ],
)
def test_cron_fields_are_spelled_so_that_every_cron_takes_them(schedule, expected):
    assert calendars.for_cron(schedule) == expected


def test_the_cron_line_keeps_to_crons_limit(space):
    space.configure(tool={"update": ["installer", "x" * 2000]})
    assert len(space.run("schedule", "--print", "cron").stdout.strip().split("\n")[-1]) < 998
    deep = space.write("/".join(["d" * 200] * 5) + "/config.yaml", "{}")
    done = space.run("schedule", "--print", "cron", "--config", str(deep))
    assert done.returncode == 2 and "cron takes 998" in done.stderr


@pytest.mark.parametrize("command", [["./bin/kiln"], ["~/kiln"], ["sh", "~/kiln"]])
def test_an_update_runs_in_the_workspace_and_only_when_asked(space, monkeypatch, command):
    monkeypatch.setenv("HOME", str(space.root / "bin"))
    space.script("touch updated")
    space.configure(tool={"update": command})
    assert space.check().errors == [] and not (space.root / "updated").exists()
    assert space.check(update=True).errors == [] and (space.root / "updated").exists()


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        (["sh", "-c", "exit 4"], "exited with 4"),
        (["./absent"], "could not be started"),
        (["sleep", "60"], "still running"),
    ],
)
def test_a_failed_update_is_in_the_report_and_the_check_goes_on(space, monkeypatch, command, cause):
    monkeypatch.setattr(probe, "UPDATE_TIMEOUT", 1)
    space.configure(tool={"update": command})
    report = space.check(update=True)
    assert (report.exit_code, len(report.sheets[0].rows)) == (2, 3)
    assert all(cause in (space.root / f"reports/latest.{ending}").read_text() for ending in ("md", "html", "json"))


def test_time_zones_need_none_from_the_system(space, monkeypatch):
    monkeypatch.setenv("PYTHONTZPATH", "")
    space.configure(timezone="Europe/Lisbon")
    assert space.run("check").returncode == 0


@pytest.mark.parametrize("is_asked", ["true", ""])
def test_the_pull_request_carries_the_models_edits_only_when_asked(space, is_asked):
    space.night()
    [asked] = map(json.loads, space.run("proofread", "kiln", "--questions").stdout.splitlines())
    said = {"row": asked["rows"][1]["row"], "answer": "wrong", "quote": "Sound the buzzer", "rewrite": "Chime."}
    space.write("said.jsonl", json.dumps({"id": asked["id"], "rows": [said]}))
    space.run("proofread", "kiln", "--answers", "said.jsonl")
    [script] = (step["run"] for step in workflow(space)[2].values() if "docfresh-fixes" in step.get("run", ""))
    mocks = f"""git() {{ [ "$1" != diff ]; }}; gh() {{ [ "$2" != create ] || cat "$5" >body.txt; }}
        docfresh() {{ "{sys.executable}" -m pipeline "$@"; }}; jq() {{ "{program("jq")}" "$@"; }}
    """
    subprocess.run(
        ["bash", "-ec", mocks + script], cwd=space.root, env=os.environ | {"MODEL_FIXES": is_asked}, check=True
    )
    is_quoted = '    "--beep": "Sound the buzzer"' in (space.root / "body.txt").read_text()
    assert is_quoted == ("Chime." in space.rows[1]) == bool(is_asked)
