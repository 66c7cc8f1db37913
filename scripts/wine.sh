#!/usr/bin/env bash
# Runs docfresh on Python for Windows, under Wine: the demo, and then the tests that touch the system.
#
#   scripts/wine.sh                      what `make wine` runs
#   scripts/wine.sh pytest tests/read    any program of the Windows virtual environment
#
# It needs Debian on x86-64, `make install` and micromamba, and installs the rest. PYTHON_VERSION picks the Python.
set -euo pipefail
cd "$(dirname "$0")/.."

# Tests that touch files, processes or sockets. Those among them that need a POSIX shell skip.
TESTS=(
  tests/systems tests/workspace tests/snapshots tests/collect/test_{programs,fetch}.py tests/nightly/test_{check,cache}.py
  tests/review/test_{fix,verify,undo,nothing_is_lost}.py tests/sheets/test_writing.py tests/read/test_pages.py
)

version=${PYTHON_VERSION:-3.11}
home=${XDG_CACHE_HOME:-$HOME/.cache}/docfresh-wine/$version
export WINEPREFIX=$home/wine WINEDEBUG=-all WINEDLLOVERRIDES="mscoree,mshtml=" LC_ALL=C.UTF-8

# Under Wine 8, Python cannot start with a file as a standard stream. Pipes work.
windows() { true | wine "$@" 2>&1 | cat; }

install_wine() {
  command -v wine >/dev/null && command -v x86_64-w64-mingw32-ld >/dev/null && return
  local as_root=()
  ((EUID == 0)) || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends wine wine64 binutils-mingw-w64-x86-64
}

create_windows() {
  wineboot --init </dev/null >/dev/null 2>&1
  windows winecfg -v win10
  # Libraries written in Rust take their random numbers from a DLL that Wine 8 lacks. This one forwards to an older name.
  local dll=$WINEPREFIX/drive_c/windows/system32/bcryptprimitives.dll
  if [[ ! -e $dll ]]; then
    printf 'EXPORTS\nProcessPrng = advapi32.SystemFunction036\n' >"$home/random.def"
    x86_64-w64-mingw32-ld --shared --entry 0 -o "$dll" "$home/random.def"
  fi
}

install_python() {
  command -v micromamba >/dev/null || { echo "Install micromamba, which fetches Python for Windows." >&2; exit 2; }
  rm -rf "$home/python"
  CONDA_OVERRIDE_WIN=10 micromamba create --yes --quiet --prefix "$home/python" --platform win-64 \
    --override-channels --channel conda-forge "python=$version"
  rm -rf "$home/python/lib"  # laid out for Linux, and it would hide Lib
  windows "$home/python/python.exe" -m venv "Z:$home/venv"
}

# pip picks wheels for another system, but reads a requirement's conditions for its own. So they are settled here.
requirements() {
  .venv/bin/python - "$version" <<'END'
import pathlib, sys, tomllib
from packaging.requirements import Requirement

project = tomllib.loads(pathlib.Path("pyproject.toml").read_text())["project"]
for needed in map(Requirement, project["dependencies"]):
    if not needed.marker or needed.marker.evaluate({"sys_platform": "win32", "python_version": sys.argv[1]}):
        print(f"{needed.name}{needed.specifier}")
END
}

install_docfresh() {
  local tools=(pytest hypothesis colorama)
  .venv/bin/python -m pip download --quiet --disable-pip-version-check --dest "$home/wheels" --only-binary :all: \
    --platform win_amd64 --python-version "$version" --requirement <(requirements) hatchling editables "${tools[@]}"
  windows "$home/venv/Scripts/python.exe" -m pip install --quiet --disable-pip-version-check --no-compile \
    --no-index --find-links "Z:$home/wheels" --editable . "${tools[@]}"
}

mkdir -p "$home"
install_wine
[[ -e $home/venv/Scripts/pip.exe ]] || { create_windows; install_python; }
if [[ $(cat "$home/installed" 2>/dev/null) != "$PWD $(cksum <pyproject.toml)" ]]; then
  install_docfresh
  echo "$PWD $(cksum <pyproject.toml)" >"$home/installed"
fi

if (($#)); then
  windows "$home/venv/Scripts/$1.exe" "${@:2}"
else
  windows "$home/venv/Scripts/docfresh.exe" demo
  WINDOWS_PYTHON=$home/venv/Scripts/python.exe .venv/bin/pytest -q tests/systems/test_same_bytes.py
  windows "$home/venv/Scripts/pytest.exe" -q -p no:cacheprovider "${TESTS[@]}"
fi
