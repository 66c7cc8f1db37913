"""Running the commands that config.yaml names, each once a night: help, `man`, the version and the update."""

import asyncio
import os
import re
import shlex
import shutil
import subprocess
import tempfile
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path

from pipeline.errors import DocfreshError
from pipeline.files import read_text
from pipeline.model.config import Capture, HelpSource, Tool
from pipeline.model.progress import Tally
from pipeline.model.source import Format, Gone, Got, Reading, Snapshot, Unreadable, help_name, secrets_of
from pipeline.model.tokens import scrubbed, secrets_in_command, secrets_in_error, secrets_in_help
from pipeline.model.versions import find_version
from pipeline.processes.programs import Printed, is_bare, run_program, running
from pipeline.read.passages import tidy
from pipeline.secrets import Secrets, Unset, without_home
from pipeline.snapshots.subcommands import walk_subcommands
from pipeline.usage.help_layout import TERMINAL_CODES
from pipeline.usage.shell import launched_at

INHERITED = ("PATH", "HOME", "TMPDIR", "MANPATH")
FIXED = {
    "COLUMNS": "120", "LINES": "1000", "NO_COLOR": "1", "TERM": "dumb", "PAGER": "cat", "MANPAGER": "cat",
    "LANG": "C.UTF-8", "LC_ALL": "C.UTF-8",
}  # fmt: skip
PROGRAMS_AT_ONCE = 4
INTERPRETER = re.compile(r"(?:(?:ba|z|pw)?sh|py(?:thon)?|node|ruby|perl|php|make)[\d.]*")  # runs a file: "python3"
# A usage line, or an indented entry: "  -v, --verbose", "  add   Add a file"
LOOKS_LIKE_HELP = re.compile(
    r"^ {0,8}(?:usage|synopsis)\b|^[ \t│]{0,12}--?\w|^[ \t]{1,8}[a-z][\w-]*+(?:  |\t)[ \t]*+\w", re.I | re.M
)
# "Traceback (most recent call last)", "panic: "
CRASH = re.compile(
    r"^(?:Traceback \(most recent call last\)|panic: |thread '[^'\n]*' panicked|Segmentation fault|Exception in thread"
    r"|fatal error: |    at [^\n]{1,300}:\d+:\d+\)?$)",
    re.MULTILINE,
)
# What a program says beside its version, often with another number in it
BANNER = re.compile(
    r"^.{0,200}?\b(?:update|upgrade|warning|warn|notice|deprecat\w+|available|latest)\b.*\n?", re.I | re.M
)
# A first line that tells of a failure, and not of --help being an unknown option
FAILED = re.compile(r"\s*(?:error|fatal)\b(?!.*(?:help|-h\b))", re.IGNORECASE)
# One line for each paragraph, so that no word is broken
MAN_ENV = {"MANWIDTH": "2000", "MANOPT": "--no-hyphenation --no-justification"}
AS_TYPED = str.maketrans("\u2010\u2212\u00a0\u02dc\u02c6\u2217", "-- ~^*")  # some formatters typeset even a flag
RUNNING_HEAD = re.compile(r"^(\S+\(\w+\)) .*\1\n", re.MULTILINE)  # "TAR(1)   GNU TAR Manual   TAR(1)"
# The two spaces after a sentence, which in help would part a name from its description: "Be quiet.  No output"
AFTER_A_SENTENCE = re.compile(r"""(?<!\.)([.?!]["')\]]{0,2})  (?=\S)""")
SYNOPSIS = re.compile(r"^SYNOPSIS\n(?:(?: .*)?\n)*+", re.MULTILINE)  # with its indented lines
SUBHEADING = re.compile(r"^ {3}\S.*\n", re.MULTILINE)  # "   Traditional usage"
UPDATE_TIMEOUT = 900.0  # seconds; enough for a download on a slow line, and a hung one still leaves time for the check


class Prober:
    def __init__(self, root: Path, secrets: Secrets, tally: Tally | None = None) -> None:
        self._root, self._secrets, self._tally = root, secrets, tally or Tally("")
        self._slots = asyncio.Semaphore(PROGRAMS_AT_ONCE)
        self._turns = defaultdict[str, asyncio.Lock](asyncio.Lock)  # a CLI may not expect to be started twice
        self._printed: dict[object, Printed | Unreadable] = {}

    async def readings(self, tool: Tool, rows: str = "", lines: Sequence[str] = ()) -> dict[str, Reading]:
        """The tool's version and each of its helps, by name. `rows` is the text of the sheet's rows.

        With `subcommands`, it goes on level by level to those that `lines` use and tonight's help lists.
        """
        readings: dict[str, Reading] = {}
        version, waiting = None, tool.help
        commands = (shlex.join(argv) for argv in (tool.version, *tool.help) if isinstance(argv, list))
        self._secrets.add(secret for line in commands for secret in secrets_of(line))
        self._secrets.add(secret for name, text in tool.env.items() for secret in secrets_in_command(f"{name}={text}"))
        if tool.version:
            reading = _as_version(await self._run(tool.version, tool), Path(tool.version[0]).name)
            readings[help_name(tool.version)] = reading
            version = reading.snapshot.text.strip() if isinstance(reading, Got) else None
        while waiting:
            self._tally.expect(len(waiting))
            for source in waiting:
                printed_by = source.version if isinstance(source, Capture) else version
                readings[help_name(source)] = _as_help(await self._help(source, tool), printed_by, rows)
                self._tally.advance()
            texts = {name: got.snapshot for name, got in readings.items() if isinstance(got, Got)}
            wanted = walk_subcommands(tool, lines, texts.get).help
            waiting = [source for source in wanted if help_name(source) not in readings]
        return readings

    async def _help(self, source: HelpSource, tool: Tool) -> Printed | Unreadable:
        if isinstance(source, list):
            return await self._run(source, tool)
        if isinstance(source, Capture):
            try:
                return Printed(self._secrets.scrub(_cleaned(read_text(self._root / source.file, source.file))), 0)
            except DocfreshError as error:
                return Unreadable(str(error).rstrip("."))
        output = await self._run(["man", *source.arguments], tool.model_copy(update={"env": MAN_ENV | tool.env}))
        if isinstance(output, Unreadable):
            return output
        text = None if output.code else _as_help_text(output.text)
        return Printed(text, 0) if text else _not_what_was_asked("manual page", output)

    async def _run(self, argv: list[str], tool: Tool) -> Printed | Unreadable:
        """What a command prints on both streams together, with secrets masked. The same command is run only once."""
        try:
            env = {name: os.environ[name] for name in INHERITED if name in os.environ} | FIXED
            env |= {name: self._secrets.expand(value) for name, value in tool.env.items()}
        except Unset as error:
            return Unreadable(str(error))
        async with self._turns[argv[0]], self._slots:
            if (key := (*argv, frozenset(env.items()), tool.timeout)) not in self._printed:
                self._printed[key] = await _run_harmlessly(argv, self._root, env, tool.timeout)
        if isinstance(output := self._printed[key], Unreadable):
            return output
        text = re.sub(rf"{re.escape(str(self._root))}(?![\w.-])", ".", _cleaned(output.text))
        return Printed(self._secrets.scrub(without_home(text)), output.code)


async def _run_harmlessly(argv: list[str], root: Path, env: dict[str, str], timeout: float) -> Printed | Unreadable:
    """Run a command in an empty folder, as it may ignore --help and do its work, unless it needs the workspace.

    What it prints is as if it had run in the workspace, so that help which shows its folder stays the same.
    """
    names_a_file = any(os.path.lexists(root / word.rpartition("=")[2]) for word in argv if re.search(r"[./\\]", word))
    starts_another = INTERPRETER.fullmatch(argv[0]) or "--" in argv or launched_at(argv[0], argv[1:]) is not None
    own = (str(root / entry) for entry in env.get("PATH", "").split(os.pathsep) if not Path(entry).anchor)  # "bin"
    is_own = not is_bare(argv[0]) or shutil.which(argv[0], path=os.pathsep.join(own))
    if is_own or names_a_file or starts_another:
        return await run_program(argv, root, env, timeout)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as parent:
        (folder := Path(parent).resolve() / root.resolve().name).mkdir(exist_ok=True)
        output = await run_program(argv, folder, env, timeout)
    return output._replace(text=output.text.replace(str(folder), str(root))) if isinstance(output, Printed) else output


def _as_version(output: Printed | Unreadable, program: str) -> Reading:
    if isinstance(output, Unreadable):
        return output
    text, code, _ = output
    own = re.search(rf"^{re.escape(program)}\W{{1,3}}(?:version\W{{1,3}})?v?\d.*", text, re.I | re.M)
    version = None if code or CRASH.search(text) else find_version(own[0] if own else BANNER.sub("", text))
    return Got(Snapshot(Format.LIST, f"{version}\n")) if version else _not_what_was_asked("version", output)


def _as_help(output: Printed | Unreadable, version: str | None, rows: str) -> Reading:
    if isinstance(output, Unreadable):
        return output
    text, code, _ = output
    failed = code < 0 or CRASH.search(text) or (code and FAILED.match(text))
    if failed or not LOOKS_LIKE_HELP.search(text) or "\0" in text:
        return _not_what_was_asked("help", output)
    return Got(Snapshot(Format.HELP, scrubbed(text, secrets_in_help(text, rows))), version=version)


def _not_what_was_asked(wanted: str, output: Printed) -> Unreadable:
    text, code, _ = output
    if not text.strip():
        return Unreadable(f"it printed nothing, and {output.ending}")
    what = "crashed" if code < 0 or CRASH.search(text) else f"printed no {wanted}"
    lines = text.strip().split("\n")
    said = lines[-1] if text.startswith("Traceback") else lines[0]
    said = scrubbed(said, secrets_in_error(said))
    return Unreadable(f"it {what}, and {output.ending}", f"it said: {tidy(said)[:200]}")


def why_unread(name: str, reading: Gone | Unreadable) -> str:
    detail = f" ({reading.detail})" if isinstance(reading, Unreadable) and reading.detail else ""
    return f"{name} could not be read: {reading.reason}{detail}."


def _cleaned(text: str) -> str:
    return TERMINAL_CODES.sub("", text).lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def _as_help_text(printed: str) -> str | None:
    """A man page laid out as help is, without its running head and foot, which hold a date. None if it is none."""
    if not (head := RUNNING_HEAD.search(printed)):
        return None
    body = printed[head.end() :].translate(AS_TYPED).strip().rpartition("\n")[0].rstrip() + "\n"
    body = SYNOPSIS.sub(lambda lines: SUBHEADING.sub("", lines[0]), body)
    return AFTER_A_SENTENCE.sub(r"\1 ", body)


def update_programs(tools: Mapping[str, Tool], root: Path) -> dict[str, str]:
    """Run each sheet's `update` command, and return an error for each sheet whose update failed.

    A command that several sheets share runs once.
    """
    commands = {sheet_id: tuple(tool.update) for sheet_id, tool in tools.items() if tool.update}
    problems = {argv: _update(argv, root) for argv in dict.fromkeys(commands.values())}
    return {
        sheet_id: f"{sheet_id}: the newest version of its program was not checked, as the update failed: "
        f"`{help_name(list(argv[:2]))}{' ...' * (len(argv) > 2)}` {problem}. Run it by hand to see why."
        for sheet_id, argv in commands.items()
        if (problem := problems[argv])
    }


def _update(argv: tuple[str, ...], root: Path) -> str | None:
    """Run one update, and return what went wrong, if anything.

    It gets the whole environment, which an installer needs for its proxy. Its output is dropped, as it could hold a
    secret.
    """
    words = [os.path.expanduser(word) for word in argv]  # noqa: PTH111 - Path would drop the "./" of "./tool"
    silent = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
    try:
        with running(words, root, os.environ, spare_leftovers=True, **silent) as child:
            child.wait(UPDATE_TIMEOUT)
    except subprocess.TimeoutExpired:
        return f"was still running after {UPDATE_TIMEOUT:g} s"
    except OSError as error:
        return f"could not be started ({error.strerror})"
    except ValueError:
        return "holds a character that no command can"
    return Printed.by(child).ending if child.returncode else None
