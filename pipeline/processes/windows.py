"""What Windows needs to run a program: a search for its file, quoting for a batch file, and a job to end it by."""

import sys

assert sys.platform == "win32"  # nothing imports it elsewhere, and mypy reads no further there

import _winapi
import ctypes
import errno
import msvcrt
import os
import re
import struct
import subprocess
from collections.abc import Mapping, Sequence
from ctypes.wintypes import HANDLE
from pathlib import Path
from typing import Any

BATCH_ENDINGS = (".bat", ".cmd")
ENDINGS = (".com", ".exe", *BATCH_ENDINGS)  # of the files that Windows can start, in the order that it tries them
# Without these, a program finds neither the system nor its own settings.
SYSTEM_VARIABLES = (
    "SYSTEMROOT", "SYSTEMDRIVE", "WINDIR", "COMSPEC", "PATHEXT", "TEMP", "TMP", "USERPROFILE", "HOMEDRIVE", "HOMEPATH",
    "APPDATA", "LOCALAPPDATA", "PROGRAMDATA", "PROGRAMFILES", "PROGRAMFILES(X86)",
)  # fmt: skip
SETTINGS = {
    "PYTHONIOENCODING": "utf-8",  # to a pipe, a Python program would print in the local code page
    "NODEFAULTCURRENTDIRECTORYINEXEPATH": "1",  # the `node` in a batch file is never a node.cmd in the workspace
}
PLAIN_WORD = re.compile(r"[\w@+:./\\-]+", re.ASCII)  # what cmd.exe takes as it stands: "--help", "C:\docs"
NEVER_TEXT = re.compile(r"[%\r\n]")  # what cmd.exe acts on even between quotes, as in "%PATH%"
BEFORE_A_QUOTE = re.compile(r'(?<!\\)\\++(?="|$)')  # backslashes that would escape one, as in "C:\docs\"
CREATE_SUSPENDED = 0x4
EXTENDED_LIMITS, KILL_ON_JOB_CLOSE = 9, 0x2000
EXTENDED_LIMITS_LAYOUT = "16xI2NIN2I48x4N" if struct.calcsize("N") == 8 else "16xI2NIN2I52x4N"

kernel32 = ctypes.WinDLL("kernel32", use_last_error=True)
kernel32.CreateJobObjectW.restype = HANDLE


def invocation(argv: Sequence[str], folder: Path, env: Mapping[str, str]) -> dict[str, Any]:
    """The arguments for Popen that run `argv` as other systems would: found by the PATH in `env`, and with no shell."""
    system = {name: os.environ[name] for name in SYSTEM_VARIABLES if name in os.environ}
    env = system | SETTINGS | {name.upper(): value for name, value in env.items()}
    file = _find(argv[0], folder, env.get("PATH", ""))
    if not file.lower().endswith(BATCH_ENDINGS):
        return {"args": argv, "executable": file, "env": env}  # so its usage line has the name as typed, with no .exe
    line = " ".join(map(_for_cmd, [file, *argv[1:]]))
    cmd = str(Path(os.environ["SYSTEMROOT"], "System32/cmd.exe"))
    return {"args": f'cmd.exe /d /v:off /s /c "{line}"', "executable": cmd, "env": env}


def _find(program: str, folder: Path, path: str) -> str:
    """The file that a program's name stands for, found by `path`. Raises FileNotFoundError.

    Windows itself would try the current folder first, which may hold anyone's pull request.
    """
    has_a_folder = Path(program).name != program
    places = [""] if has_a_folder else [entry.strip('"') for entry in path.split(os.pathsep) if entry]
    names = [program] if program.lower().endswith(ENDINGS) else [program + ending for ending in ENDINGS]
    for file in ((folder / place / name).absolute() for place in places for name in names):
        if os.path.isfile(file):  # noqa: PTH113 - Path raises for a folder that we may not read
            return str(file)
    raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), program)


def _for_cmd(word: str) -> str:
    """The word quoted so that cmd.exe finds no operator and no variable in it."""
    if PLAIN_WORD.fullmatch(word):
        return word
    if NEVER_TEXT.search(word):
        raise ValueError('a batch file cannot be given a "%" or a line break; name the .exe that it starts instead')
    return '"' + BEFORE_A_QUOTE.sub(r"\g<0>\g<0>", word).replace('"', '""') + '"'


class Job:
    """A process and all that it starts. They end when the job is closed, and so also when docfresh is killed."""

    # Held until it is in the job, and with a console of its own, which Ctrl+C does not reach
    CREATION_FLAGS = CREATE_SUSPENDED | subprocess.CREATE_NO_WINDOW

    def __init__(self) -> None:
        self._handle = HANDLE(_checked(kernel32.CreateJobObjectW(None, None)))
        self.limit(KILL_ON_JOB_CLOSE)

    def run(self, process: subprocess.Popen[bytes]) -> None:
        """Takes in a process that was created with CREATION_FLAGS, and lets it go."""
        handle = HANDLE(process._handle)  # type: ignore[attr-defined]
        _checked(kernel32.AssignProcessToJobObject(self._handle, handle))
        ctypes.WinDLL("ntdll").NtResumeProcess(handle)  # Popen has closed the handle of its thread

    def close(self) -> None:
        kernel32.CloseHandle(self._handle)

    def limit(self, flags: int) -> None:
        limits = struct.pack(EXTENDED_LIMITS_LAYOUT, flags, *[0] * 10)
        _checked(kernel32.SetInformationJobObject(self._handle, EXTENDED_LIMITS, limits, len(limits)))


def _checked(result: int | None) -> int:
    if not result:
        raise ctypes.WinError(ctypes.get_last_error())
    return result


def has_input(pipe: int) -> bool:
    try:
        return bool(_winapi.PeekNamedPipe(msvcrt.get_osfhandle(pipe))[0])
    except BrokenPipeError:
        return False
