"""The standard streams, made to behave alike on every system."""

import io
import sys
from typing import TextIO

ESCAPE_CODES = 0x4  # the mode in which a Windows console obeys colour codes, instead of showing them


def prepare_streams() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")  # cron's locale may lack a page's characters
            if sys.platform == "win32":
                stream.reconfigure(encoding="utf-8", errors="replace")  # a pipe would get the local code page
                _add_console_mode(stream, ESCAPE_CODES)


def is_terminal(stream: TextIO) -> bool:
    """Whether a person's terminal is behind the stream. On Windows, `isatty` alone is true of NUL too."""
    if sys.platform == "win32":
        return stream.isatty() and _add_console_mode(stream, 0)
    return stream.isatty()


if sys.platform == "win32":
    import ctypes
    import msvcrt

    def _add_console_mode(stream: TextIO, wanted: int) -> bool:
        """Switch on these mode bits of the stream's console. Returns False if the stream is no console."""
        if not stream.isatty():
            return False
        kernel32, mode = ctypes.windll.kernel32, ctypes.c_ulong()
        handle = ctypes.c_void_p(msvcrt.get_osfhandle(stream.fileno()))
        if not kernel32.GetConsoleMode(handle, ctypes.byref(mode)):
            return False
        kernel32.SetConsoleMode(handle, mode.value | wanted)
        return True
