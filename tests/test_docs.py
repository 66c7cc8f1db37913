"""The manual against the real commands, keys, kinds and limits."""

import json
import re
import shlex
from pathlib import Path

import pytest
import typer
from ruamel.yaml import YAML

from pipeline import __version__, limits
from pipeline.cli.app import app
from pipeline.model.config import Config, Fetch, Proofreader, Tool
from pipeline.model.finding import Kind, Verdict
from pipeline.model.sheet import Sheet

ROOT = Path(__file__).parents[1]
PAGES = {path.name: path.read_text("utf-8") for path in (ROOT / "README.md", *ROOT.glob("docs/*.md"))}
GROUP = typer.main.get_command(app)
HELP = {name: command.help for name, command in GROUP.commands.items()}
COMMAND_LINE = re.compile(r"(?:^|`|Example: )docfresh ((?:[a-z]+|--[a-z-]+)(?: [^`#\n]*)?)", re.MULTILINE)


def fenced(page, language):
    return re.findall(rf"```{language}\n(.*?)```", PAGES[page], re.DOTALL)


def documented_lines():
    snippets = [f"`{span}`" for text in PAGES.values() for span in re.findall(r"`(docfresh [^`\n]+)`", text)]
    snippets += [block for page in PAGES for block in fenced(page, "sh")]
    return sorted({line.strip() for text in (*snippets, *HELP.values()) for line in COMMAND_LINE.findall(text)})


@pytest.mark.parametrize("line", documented_lines())
def test_each_documented_command_line_is_real(line):
    name, *words = shlex.split(line)
    command, words = (GROUP, [name]) if name.startswith("-") else (GROUP.commands[name], words)
    options = {option for parameter in command.params for option in parameter.opts}
    used = {word.partition("=")[0] for word in words if word.startswith("--") and " " not in word}
    assert name == "explain" or used <= options


@pytest.mark.parametrize("name", GROUP.commands)
def test_each_command_has_an_example_and_is_in_the_manual_with_its_options(name):
    manual = "".join(PAGES.values())
    assert f"Example: docfresh {name}" in HELP[name] and f"docfresh {name}" in manual
    assert [
        p.opts[0] for p in GROUP.commands[name].params if p.opts[0].startswith("--") and p.opts[0] not in manual
    ] == []


@pytest.mark.parametrize(
    ("heading", "model"),
    [
        ("Top level", Config),
        ("Under `fetch`", Fetch),
        ("Under `proofreader`", Proofreader),
        ("Under a sheet's id", Tool),
    ],
)
def test_config_keys_and_defaults(heading, model):
    table = PAGES["configuration.md"].partition(f"## {heading}")[2].partition("\n## ")[0]
    documented = dict(re.findall(r"^\| `(\w+)` \| `?([^`|]*?)`? ?\|", table, re.MULTILINE))
    defaults = {key: field.default for key, field in model.model_fields.items()}
    real = {k: json.dumps(v).strip('"') if isinstance(v, str | int | float) else "" for k, v in defaults.items()}
    assert documented == real


def test_the_examples_load():
    assert Config.model_validate(YAML(typ="safe").load(fenced("configuration.md", "yaml")[0])).sheets["kiln"].pins
    assert Sheet.model_validate_json(fenced("formats.md", "json")[0]).id == "kiln"


def test_every_verdict_kind_and_limit_is_documented():
    assert [word for word in (*Verdict, *Kind) if f"`{word}`" not in PAGES["verdicts.md"]] == []
    values = [value for name, value in vars(limits).items() if name.isupper() and name != "MIB"]
    stated = [f"| {value // limits.MIB} MiB |" if value >= limits.MIB else f"| {value:,} |" for value in values]
    assert [text for text in stated if text not in PAGES["configuration.md"]] == []


def test_links_to_headings_lead_somewhere():
    def anchors(page):
        headings = re.findall(r"^#+ (.*)", PAGES[page], re.MULTILINE)
        return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}

    for name, text in PAGES.items():
        links = re.findall(r"\]\((?:docs/)?([a-z]+\.md)?#([^)]+)\)", text)
        assert [(name, page, anchor) for page, anchor in links if anchor not in anchors(page or name)] == []


def test_links_lead_somewhere_and_the_changelog_has_this_release():
    for name, text in PAGES.items():
        folder = ROOT if name == "README.md" else ROOT / "docs"
        assert [link for link in re.findall(r"\]\((?!http)([^)#]+)", text) if not (folder / link).exists()] == []
    assert f"## {__version__}" in (ROOT / "CHANGELOG.md").read_text()
