"""Running the commands that config.yaml names."""

import asyncio
import os
import re
import shlex
import signal
import subprocess
import time
from contextlib import suppress
from pathlib import Path

from pipeline import limits
from pipeline.errors import DocfreshError
from pipeline.files import read_text
from pipeline.model.config import Capture, Tool
from pipeline.model.source import Format, Got, Reading, Snapshot, Unreadable, help_name, secrets_of
from pipeline.model.tokens import scrubbed, secrets_in_command, secrets_in_error, secrets_in_help
from pipeline.model.versions import find_version
from pipeline.read.blocks import TERMINAL_CODES, tidy
from pipeline.secrets import Secrets, Unset, without_home

INHERITED = ("PATH", "HOME", "TMPDIR")
FIXED = {
    "COLUMNS": "120", "LINES": "1000", "NO_COLOR": "1", "TERM": "dumb", "PAGER": "cat", "MANPAGER": "cat",
    "LANG": "C.UTF-8", "LC_ALL": "C.UTF-8",
}  # fmt: skip
POLL = 0.005  # seconds
# A usage line, or an indented entry: "  -v, --verbose", "  add   Add a file"
LOOKS_LIKE_HELP = re.compile(
    r"^ {0,8}(?:usage|synopsis)\b|^[ \t│]{0,12}--?\w|^[ \t]{1,8}[a-z][\w-]*+(?:  |\t)[ \t]*+\w", re.I | re.M
)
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


async def probe(tool: Tool, root: Path, secrets: Secrets, rows: str = "") -> dict[str, Reading]:
    """One command at a time: a CLI may not expect to be started twice. `rows` is the text of the sheet's rows."""
    readings: dict[str, Reading] = {}
    version = None
    commands = (shlex.join(argv) for argv in (tool.version, *tool.help) if isinstance(argv, list))
    secrets.add(secret for line in commands for secret in secrets_of(line))
    secrets.add(secret for name, value in tool.env.items() for secret in secrets_in_command(f"{name}={value}"))
    if tool.version:
        reading = _as_version(await _run(tool.version, tool, root, secrets), Path(tool.version[0]).name)
        readings[help_name(tool.version)] = reading
        version = reading.snapshot.text.strip() if isinstance(reading, Got) else None
    for source in tool.help:
        if isinstance(source, Capture):
            readings[help_name(source)] = _as_help(_captured(source, root, secrets), source.version, rows)
        else:
            readings[help_name(source)] = _as_help(await _run(source, tool, root, secrets), version, rows)
    return readings


def _as_version(output: tuple[str, int] | Unreadable, program: str) -> Reading:
    if isinstance(output, Unreadable):
        return output
    text, code = output
    own = re.search(rf"^{re.escape(program)}\W{{1,3}}(?:version\W{{1,3}})?v?\d.*", text, re.I | re.M)
    version = None if code or CRASH.search(text) else find_version(own[0] if own else BANNER.sub("", text))
    return Got(Snapshot(Format.LIST, f"{version}\n")) if version else _not_what_was_asked("version", text, code)


def _as_help(output: tuple[str, int] | Unreadable, version: str | None, rows: str) -> Reading:
    if isinstance(output, Unreadable):
        return output
    text, code = output
    failed = code < 0 or CRASH.search(text) or (code and FAILED.match(text))
    if failed or not LOOKS_LIKE_HELP.search(text) or "\0" in text:
        return _not_what_was_asked("help", text, code)
    return Got(Snapshot(Format.HELP, scrubbed(text, secrets_in_help(text, rows))), version=version)


def _not_what_was_asked(wanted: str, text: str, code: int) -> Unreadable:
    if not text.strip():
        return Unreadable(f"it printed nothing, and {_ending(code)}")
    what = "crashed" if code < 0 or CRASH.search(text) else f"printed no {wanted}"
    lines = text.strip().split("\n")
    said = lines[-1] if text.startswith("Traceback") else lines[0]
    said = scrubbed(said, secrets_in_error(said))
    return Unreadable(f"it {what}, and {_ending(code)}", f"it said: {tidy(said)[:200]}")


def _ending(code: int) -> str:
    return f"was killed by signal {-code}" if code < 0 else f"exited with {code}"


def _captured(capture: Capture, root: Path, secrets: Secrets) -> tuple[str, int] | Unreadable:
    try:
        return secrets.scrub(_cleaned(read_text(root / capture.file, capture.file))), 0
    except DocfreshError as error:
        return Unreadable(str(error).rstrip("."))


def _cleaned(text: str) -> str:
    return TERMINAL_CODES.sub("", text).lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


async def _run(argv: list[str], tool: Tool, root: Path, secrets: Secrets) -> tuple[str, int] | Unreadable:
    """The command's output, both streams together, and its exit code."""
    try:
        env = {name: os.environ[name] for name in INHERITED if name in os.environ} | FIXED
        env |= {name: secrets.expand(value) for name, value in tool.env.items()}
        process = subprocess.Popen(
            [os.path.expanduser(argv[0]), *argv[1:]],  # noqa: PTH111 - Path would drop the "./" of "./tool"
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            cwd=root,
            env=env,
            start_new_session=True,
        )
    except FileNotFoundError:
        searched = "" if "/" in argv[0] else f"searched PATH={without_home(env.get('PATH', os.defpath))}"
        return Unreadable(f"the program {argv[0]} was not found", searched)
    except OSError as error:
        return Unreadable(f"{argv[0]} could not be started: {error.strerror}")
    except (Unset, ValueError) as error:
        return Unreadable(str(error))
    with process:
        try:
            output = await _output(process, time.monotonic() + tool.timeout)
        finally:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(process.pid, signal.SIGKILL)  # and whatever it left running
    if output is None:
        return Unreadable(f"it was still running after {tool.timeout:g} s")
    if len(output) > limits.PROBE_BYTES:
        return Unreadable(f"it printed more than the limit of {limits.PROBE_BYTES // limits.MIB} MiB")
    text = re.sub(rf"{re.escape(str(root))}(?![\w.-])", ".", _cleaned(output.decode(errors="replace")))
    return secrets.scrub(without_home(text)), process.returncode


async def _output(process: subprocess.Popen[bytes], deadline: float) -> bytes | None:
    """Waits for the process, not for its pipe, which a child that it left behind may hold open."""
    assert process.stdout
    pipe, output = process.stdout.fileno(), bytearray()
    os.set_blocking(pipe, False)
    while True:
        finished = process.poll() is not None
        with suppress(BlockingIOError):
            while len(output) <= limits.PROBE_BYTES and (chunk := os.read(pipe, 65536)):
                output += chunk
        if finished or len(output) > limits.PROBE_BYTES:
            return bytes(output)
        if time.monotonic() > deadline:
            return None
        await asyncio.sleep(POLL)
