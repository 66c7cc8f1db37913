"""Programs that start another one: `sudo kiln`, `uv run kiln`, `python -m kiln`."""

import re
from collections.abc import Sequence
from typing import NamedTuple


class Launcher(NamedTuple):
    with_values: str = ""  # its options that take the next word
    operands: int = 0  # words of its own before the program: the 60 of `timeout 60 kiln`


_UV = Launcher(
    "--from --with -w --with-editable --with-requirements --python -p --project --directory --package --group "
    "--only-group --extra --env-file --index --index-url -c --constraints"
)
_NODE = Launcher("-p --package -w --workspace --filter")
LAUNCHERS = {
    **dict.fromkeys(("sudo", "doas"), Launcher("-u -g -h -p -C -D -U --user --group")),
    **dict.fromkeys(("time", "exec", "nohup", "poetry run", "pdm run", "pipenv run", "hatch run"), Launcher()),
    **dict.fromkeys(("bundle exec", "python -m", "py -m"), Launcher()),
    **dict.fromkeys(("uvx", "uv run", "uv tool run"), _UV),
    **dict.fromkeys(("npx", "pnpx", "bunx", "bun x", "npm exec", "pnpm exec", "pnpm dlx"), _NODE),
    **dict.fromkeys(("yarn dlx", "yarn exec"), _NODE),
    "env": Launcher("-u -C --unset --chdir"),
    "nice": Launcher("-n"),
    "watch": Launcher("-n --interval"),
    "timeout": Launcher("-s -k --signal --kill-after", operands=1),
    "xargs": Launcher("-a -d -E -I -L -n -P -s"),
    "pipx run": Launcher("--spec --python --pip-args --index-url"),
    "conda run": Launcher("-n -p --name --prefix --cwd"),
}
FIRST_WORDS = frozenset(name.split()[0] for name in LAUNCHERS)
LONGEST_NAME = 3  # words: "uv tool run"
ASSIGNMENT = re.compile(r"[A-Za-z_]\w*=(?!=)")  # DEBUG=1
DECORATION = re.compile(r"(?<=.)(?:@|==|\[).*|\.(?:exe|cmd|bat)$", re.IGNORECASE)  # "@latest", "==2.0", ".exe"
NO_PROGRAM = re.compile(r"://|^/[^/]*$")  # a URL, or a slash command: "/kiln"
PYTHON = re.compile(r"python[\d.]*")  # python3.12


def program_named(word: str) -> str:
    """The program that a word runs: "kiln" for "./bin/kiln", "kiln.exe", "kiln@latest" or "@scope/kiln"."""
    return word if NO_PROGRAM.search(word) else DECORATION.sub("", word.replace("\\", "/").rpartition("/")[2])


def launched_at(program: str, words: Sequence[str]) -> int | None:
    """Where among its arguments `program` names the command that it starts, if it starts one."""
    program = "python" if PYTHON.fullmatch(program) else program
    if program not in FIRST_WORDS:
        return None
    for at in range(LONGEST_NAME):
        if launcher := LAUNCHERS.get(" ".join([program, *words[:at]])):
            with_values = launcher.with_values.split()
            while at < len(words) and words[at].startswith("-"):
                at += 2 if words[at] in with_values else 1
            return at + launcher.operands if at + launcher.operands < len(words) else None
    return None
