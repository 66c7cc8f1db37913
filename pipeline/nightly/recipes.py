"""`docfresh schedule --print`: this workspace's set-up for cron, systemd, Task Scheduler or GitHub."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from collections.abc import Callable
from html import escape
from pathlib import Path, PurePosixPath

from jinja2 import Environment, PackageLoader, StrictUndefined

from pipeline.errors import DocfreshError
from pipeline.nightly import calendars
from pipeline.secrets import VARIABLE
from pipeline.workspace.workspace import Workspace

CRON_COMMAND_LENGTH = 998  # as crontab(5) has it
# What a scheduler sets by itself. Taken from a secret that does not exist, it would be empty.
EVERYWHERE = frozenset({"HOME", "LOGNAME", "PATH", "PWD", "SHELL", "USER"})
# A variable that GitHub's runner sets itself: "CI", "RUNNER_TEMP"
ON_A_RUNNER = re.compile(r"(?:CI|LANG|XDG_CONFIG_HOME|RUNNER_\w+|GITHUB_(?!TOKEN$)\w+)$")
SYSTEM_PATH = ("/usr/local/bin", "/usr/bin", "/bin")


def _search_path(workspace: Workspace) -> str:
    """A PATH that has the programs which config.yaml runs, and their interpreters."""
    probes = (argv for tool in workspace.config.sheets.values() for argv in (tool.version, tool.update, *tool.help))
    names = [argv[0] for argv in probes if isinstance(argv, list)]
    found = [shutil.which(name) for name in names if "/" not in name]
    by_path = [str(workspace.root / os.path.expanduser(name)) for name in names if "/" in name]  # noqa: PTH111 - Path raises for an unknown user
    needed = (name for program in (*found, *by_path) if program for name in _interpreter(Path(program)))
    folders = [str(Path(program).absolute().parent) for program in (*found, *map(shutil.which, needed)) if program]
    return os.pathsep.join(dict.fromkeys([*folders, str(Path.home() / ".local/bin"), *SYSTEM_PATH]))


def _interpreter(program: Path) -> list[str]:
    """The program that a script needs on the PATH, if any: ["node"] if it starts "#!/usr/bin/env node"."""
    try:
        with program.open("rb") as file:
            words = file.readline(200).decode(errors="replace").split()
    except (OSError, ValueError):  # the update may be what installs it
        return []
    if words[:1] != ["#!/usr/bin/env"]:
        return []
    return [word for word in words[1:] if word[0] != "-" and "=" not in word][:1]


def _crontab_command(check: list[str], path: str) -> str:
    command = f"PATH={shlex.quote(path)} {shlex.join(check)}".replace("%", "\\%")
    if (length := len(command.encode())) > CRON_COMMAND_LENGTH:
        raise DocfreshError(
            f"The crontab line would have a command of {length} characters, and cron takes {CRON_COMMAND_LENGTH}. "
            "Move the workspace or the programs to shorter paths, or use `--print systemd`."
        )
    return command


def _for_systemd(word: str) -> str:
    return json.dumps(word, ensure_ascii=False).replace("%", "%%")


def _for_xml(value: object) -> str:
    """The value as XML text in ASCII, which stays itself in whichever encoding a Windows shell saves it."""
    return escape(str(value), quote=False).encode("ascii", "xmlcharrefreplace").decode()


FILTERS: dict[str, Callable[..., object]] = {
    "shell": lambda words: shlex.join(map(str, words)),
    "crontab": _crontab_command,
    "secrets": lambda variables: [name for name in variables if not ON_A_RUNNER.match(name)],
    "systemd": lambda words: " ".join(_for_systemd(str(word)) for word in words),
    "windows": subprocess.list2cmdline,
    "xml": _for_xml,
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
    config, root = workspace.config, workspace.root
    repository = next((folder for folder in workspace.path.parents if (folder / ".git").exists()), root)
    script = Path(sys.executable).with_name("docfresh.exe" if sys.platform == "win32" else "docfresh")
    program = [str(script)] if script.exists() else [sys.executable, "-P", "-m", "pipeline"]
    return environment.get_template(f"{kind}.txt").render(
        config=config,
        file=workspace.path,
        folder=PurePosixPath(*root.relative_to(repository).parts),
        check=[*program, "check", "--update", "--quiet", "--config", str(workspace.path)],  # with absolute paths
        has_updates=any(tool.update for tool in config.sheets.values()),
        path=_search_path(workspace),
        variables=sorted(set(VARIABLE.findall(config.model_dump_json())) - EVERYWHERE),  # that config.yaml uses
        calendars=calendars,
    )
