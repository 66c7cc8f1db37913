"""`docfresh schedule --print`: a crontab line, systemd units or a GitHub workflow for this workspace."""

import json
import os
import shlex
import shutil
import sys
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from cronsim import CronSim
from jinja2 import Environment, PackageLoader, StrictUndefined

from pipeline.errors import DocfreshError
from pipeline.model.config import Config
from pipeline.secrets import VARIABLE
from pipeline.workspace.folder import Workspace

WEEKDAYS = ("Sun", "Mon", "Tue", "Wed", "Thu", "Fri", "Sat")
SYSTEM_PATH = ("/usr/local/bin", "/usr/bin", "/bin")


@dataclass(frozen=True)
class Setup:
    config: Config
    file: Path
    repository: Path
    check: list[str]  # the command, with absolute paths
    updates: list[list[str]]
    path: str
    variables: list[str]  # that config.yaml uses


def setup_of(workspace: Workspace) -> Setup:
    config = workspace.config
    commands = [
        argv
        for tool in config.sheets.values()
        for argv in (tool.version, tool.update, *tool.help)
        if isinstance(argv, list)
    ]
    found = [shutil.which(argv[0]) for argv in commands if "/" not in argv[0]]
    interpreters = [shutil.which(name) for program in found if program for name in _interpreter(Path(program))]
    folders = [str(Path(program).absolute().parent) for program in (*found, *interpreters) if program]
    script = Path(sys.executable).with_name("docfresh")
    program = [str(script)] if script.exists() else [sys.executable, "-P", "-m", "pipeline"]
    return Setup(
        config=config,
        file=workspace.path,
        repository=next((folder for folder in workspace.path.parents if (folder / ".git").exists()), workspace.root),
        check=[*program, "check", "--quiet", "--config", str(workspace.path)],
        updates=[tool.update for tool in config.sheets.values() if tool.update],
        path=os.pathsep.join(dict.fromkeys([*folders, str(Path.home() / ".local/bin"), *SYSTEM_PATH])),
        variables=sorted(set(VARIABLE.findall(config.model_dump_json()))),
    )


def _interpreter(program: Path) -> list[str]:
    """A script that starts "#!/usr/bin/env node" needs node on the PATH as well."""
    with program.open("rb") as file:
        words = file.readline(200).decode(errors="replace").split()
    return words[-1:] if words[:1] == ["#!/usr/bin/env"] else []


def calendars(schedule: str) -> list[str]:
    """OnCalendar values. Cron runs when the day or the weekday matches; systemd needs a line for each."""
    cron = CronSim(schedule, datetime(2000, 1, 1))

    def field(values: set[object], size: int) -> str:
        numbers = sorted(value for value in values if isinstance(value, int) and value >= 0)
        return "*" if len(numbers) >= size else ",".join(f"{number:02}" for number in numbers)

    if any(mark in schedule.upper().replace("JUL", "") for mark in "L#"):
        raise DocfreshError(f'systemd has no form of "{schedule}". Use `docfresh schedule` itself.')
    time = f"{field(set(cron.hours), 24)}:{field(set(cron.minutes), 60)}:00"
    months, days = field(set(cron.months), 12), field(set(cron.days), 31)
    weekdays = [name for number, name in enumerate(WEEKDAYS) if {number, number + 7} & set(cron.weekdays)]
    on = "" if len(weekdays) == 7 else ",".join(weekdays) + " "
    if cron.day_and:
        return [f"{on}*-{months}-{days} {time}"]
    return [f"*-{months}-{days} {time}", f"{on}*-{months}-* {time}"]


def _for_systemd(word: str) -> str:
    return json.dumps(word, ensure_ascii=False).replace("%", "%%")


FILTERS: dict[str, Callable[..., object]] = {
    "shell": lambda words: shlex.join(map(str, words)),
    "cron": lambda words: shlex.join(map(str, words)).replace("%", "\\%"),
    "systemd": lambda words: " ".join(_for_systemd(str(word)) for word in words),
    "json": lambda value: json.dumps(str(value)),
}


def recipe(kind: str, workspace: Workspace) -> str:
    environment = Environment(
        loader=PackageLoader("pipeline.nightly"),
        undefined=StrictUndefined,
        trim_blocks=True,
        variable_start_string="<<",  # a workflow is full of {{ }}
        variable_end_string=">>",
    )
    environment.filters |= FILTERS
    setup = setup_of(workspace)
    folder = workspace.root.relative_to(setup.repository)
    return environment.get_template(f"{kind}.txt").render(**vars(setup), folder=folder, calendars=calendars)
