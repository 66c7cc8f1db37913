import subprocess
from xml.etree import ElementTree

import pytest

from pipeline.errors import DocfreshError
from pipeline.nightly.calendars import for_task_scheduler
from pipeline.nightly.recipes import recipe
from tests.support.systems import only_on_windows


def outline(element):
    """Its text and the names of its elements, in order."""
    return " ".join((each.text or "").strip() or each.tag.partition("}")[2] for each in element.iter())


@pytest.mark.parametrize(
    ("schedule", "triggers"),
    [
        ("17 3 * * *", ["03:17:00 ScheduleByDay 1"]),
        ("*/15 8-9 * * *", ["08:00:00 Repetition PT15M PT105M30S ScheduleByDay 1"]),
        ("0 1,2,9 * * 7", [f"0{hour}:00:00 ScheduleByWeek 1 DaysOfWeek Sunday" for hour in (1, 2, 9)]),
        ("0 0 1 * 0-6", ["00:00:00 ScheduleByDay 1"]),
        (
            "0 0 1,15 jul fri",
            [
                "00:00:00 ScheduleByMonth DaysOfMonth 1 15 Months July",
                "00:00:00 ScheduleByMonthDayOfWeek Weeks 1 2 3 4 Last DaysOfWeek Friday Months July",
            ],
        ),
    ],
)
def test_triggers(space, schedule, triggers):
    space.configure(schedule=schedule)
    task = ElementTree.fromstring(recipe("windows", space.workspace))
    assert [outline(each).partition("-01T")[2] for each in task.find("{*}Triggers")] == triggers


@pytest.mark.parametrize("schedule", ["0 0 L * *", "0 0 */2 * mon", "0,1,5 * * * *"])
def test_what_task_scheduler_cannot_say_is_refused(schedule):
    with pytest.raises(DocfreshError, match="Task Scheduler has no form"):
        for_task_scheduler(schedule)


def test_the_task_is_ascii_and_its_path_stays_text(space):
    path = space.write("R&D é/config.yaml", "{}")
    printed = space.run("schedule", "--print", "windows", "--config", str(path)).stdout
    arguments = ElementTree.fromstring(printed.encode("ascii")).findtext(".//{*}Arguments")
    assert arguments.endswith(f'check --update --quiet --config "{path}"')


@only_on_windows
def test_the_tasks_command_line_runs_a_check(space):
    task = ElementTree.fromstring(recipe("windows", space.workspace))
    line = f"{task.findtext('.//{*}Command')} {task.findtext('.//{*}Arguments')}"
    assert subprocess.run(line, capture_output=True, check=False).returncode == 0
    assert (space.root / "reports/latest.html").exists()
