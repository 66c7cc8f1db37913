"""For tests that run on Windows as well."""

import sys

import pytest

ON_WINDOWS = sys.platform == "win32"
only_on_windows = pytest.mark.skipif(not ON_WINDOWS, reason="needs Windows; `make wine` runs it")
needs_links = pytest.mark.skipif(ON_WINDOWS, reason="Wine makes no symbolic links, and Windows only with a privilege")


def python_program(path, code):
    """A program in Python, installed as npm would: a script, and for Windows a batch file beside it."""
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(f"#!{sys.executable}\n{code}\n".encode())
    path.chmod(0o755)
    path.with_suffix(".cmd").write_bytes(f'@"{sys.executable}" "%~dp0{path.name}" %*\r\n'.encode())
    return path
