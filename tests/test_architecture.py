"""Data flows one way, and the middle of the pipeline touches nothing."""

import ast
from collections import Counter
from pathlib import Path

import pytest

PACKAGE = Path(__file__).parents[1] / "pipeline"
# Each may import only from those before it.
LAYERS = [
    "model",
    "usage",
    "read",
    "diff",
    "bind",
    "judge",
    "processes",
    "sheets",
    "workspace",
    "snapshots",
    "report",
    "collect",
    "proofread",
    "review",
    "publish",
    "linting",
    "nightly",
    "web",
    "start",
    "demo",
    "cli",
]
PURE = [*LAYERS[:6], "report"]
OUTSIDE_WORLD = {
    *(
        "os",
        "sys",
        "io",
        "pathlib",
        "shutil",
        "socket",
        "subprocess",
        "asyncio",
        "time",
        "random",
        "logging",
        "sqlite3",
    ),
    *("httpx", "urllib.request", "tempfile", "typer", "pipeline.files", "pipeline.secrets"),
}


def nodes(layer):
    return [
        (path, node)
        for path in (PACKAGE / layer).rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text("utf-8")))
    ]


def imports(layer):
    for path, node in nodes(layer):
        if isinstance(node, ast.Import):
            yield from ((path.name, alias.name) for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield path.name, node.module


def calls(layer):
    return {
        getattr(node.func, "id", None) or getattr(node.func, "attr", None)
        for _, node in nodes(layer)
        if isinstance(node, ast.Call)
    }


@pytest.mark.parametrize("layer", LAYERS)
def test_imports_go_one_way(layer):
    later = {f"pipeline.{name}" for name in LAYERS[LAYERS.index(layer) + 1 :]}
    assert [(file, module) for file, module in imports(layer) if ".".join(module.split(".")[:2]) in later] == []


@pytest.mark.parametrize("layer", PURE)
def test_the_core_is_free_of_io_and_of_the_clock(layer):
    assert [(file, module) for file, module in imports(layer) if module in OUTSIDE_WORLD] == []
    assert calls(layer).isdisjoint({"open", "input", "now", "today"})


@pytest.mark.parametrize("layer", LAYERS[:-1])
def test_only_the_command_line_prints(layer):
    assert calls(layer).isdisjoint({"print", "exit"})


def test_httpx_stays_in_the_two_modules_that_send():
    senders = {file for layer in LAYERS for file, module in imports(layer) if module == "httpx"}
    assert senders == {"http.py", "endpoint.py"}


def test_no_two_classes_share_a_name():
    names = Counter(node.name for layer in LAYERS for _, node in nodes(layer) if isinstance(node, ast.ClassDef))
    assert [name for name, count in names.items() if count > 1] == []
