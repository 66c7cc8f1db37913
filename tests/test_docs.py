"""The manual against the real commands, keys, kinds and limits."""

import re
import shlex
from pathlib import Path

import pytest
import typer
from ruamel.yaml import YAML

from pipeline import __version__, limits
from pipeline.cli.app import app
from pipeline.model.config import Config
from pipeline.model.finding import Kind, Verdict
from pipeline.model.sheet import Sheet
from scripts import reference

ROOT = Path(__file__).parents[1]
PAGES = {path.name: path.read_text("utf-8") for path in (ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")))}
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
def test_each_command_has_an_example(name):
    assert f"Example: docfresh {name}" in HELP[name]


@pytest.mark.parametrize("path", reference.PAGES, ids=lambda path: path.name)
def test_the_generated_lists_are_those_of_the_code(path):
    assert reference.renewed(PAGES[path.name]) == PAGES[path.name], "run `python scripts/reference.py`"


def test_every_command_and_config_key_is_listed_and_explained():
    lists = {name: text for path in reference.PAGES for _, name, text in reference.LIST.findall(PAGES[path.name])}
    assert re.findall(r"^## `docfresh (\w+)", lists.pop("commands"), re.MULTILINE) == list(GROUP.commands)
    explained = {
        model: [key for key, meaning in reference.KEY_AND_MEANING.findall(table) if meaning.strip()]
        for model, table in lists.items()
    }
    assert explained == {model: list(keys) for model, keys in reference.models().items()}


def test_the_examples_load():
    for page in ("configuration.md", "sources.md", "nightly.md", "safety.md"):
        for example in map(YAML(typ="safe").load, fenced(page, "yaml")):
            is_whole = example.keys() <= Config.model_fields.keys()
            Config.model_validate(example if is_whole else {"sheets": {"kiln": {"file": "kiln.md", **example}}})
    assert Sheet.model_validate_json(fenced("formats.md", "json")[0]).id == "kiln"


def test_every_verdict_kind_and_limit_is_documented():
    assert [word for word in (*Verdict, *Kind) if f"`{word}`" not in PAGES["verdicts.md"]] == []
    values = [value for name, value in vars(limits).items() if name.isupper() and name != "MIB"]
    stated = [f" {value // limits.MIB} MiB" if value >= limits.MIB else f" {value:,} " for value in values]
    assert [text for text in stated if text not in PAGES["configuration.md"].partition("## Limits")[2]] == []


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


def test_the_readme_leads_to_every_page():
    assert [name for name in PAGES if name != "README.md" and f"(docs/{name})" not in PAGES["README.md"]] == []
