"""Write the manual's lists of options and config keys from the code: `python scripts/reference.py`.

A list stands between `<!-- generated:NAME -->` and `<!-- /generated -->`. A key's meaning is its description in the
config model. If the model has none, write the meaning in the page's table, and it is kept.
"""

import json
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import typer

from pipeline.cli.app import app
from pipeline.model.config import Config

DOCS = Path(__file__).parents[1] / "docs"
PAGES = (DOCS / "commands.md", DOCS / "configuration.md")
LIST = re.compile(r"(<!-- generated:(\w+) -->\n)(.*?)(?=<!-- /generated -->)", re.DOTALL)
KEY_AND_MEANING = re.compile(r"^\| `(\w+)` \|.*\|(.*)\|$", re.MULTILINE)  # "| `model` | text | | Its name. |"
CODE = re.compile(r"`[^`]*`|\$\{\w+\}|(?<![\w-])--[a-z-]+|\*")  # "`check`", and what lacks its marks: "${VAR}", "--fix"
TYPES = {"array": "list", "boolean": "boolean", "integer": "number", "number": "number", "string": "text"}
SHARED_BY = 4  # commands that must have the same option, for it to be explained only once


def with_code(text: str) -> str:
    return CODE.sub(lambda found: f"`{found[0].strip('`')}`", text)


def options_of(command: Any) -> Iterator[tuple[str, str]]:
    """The name of each option, and its line in a list."""
    for option in (each for each in command.params if each.param_type_name == "option"):
        written, _ = option.get_help_record(typer.Context(command))
        meaning = re.sub(r"\[default: (.*)\]", r"By default, \1.", option.help)
        yield option.opts[0], f"- `{written}`: {with_code(meaning)}"


def operands_of(command: Any) -> Iterator[str]:
    for operand in (each for each in command.params if each.param_type_name == "argument"):
        name = operand.metavar or operand.name.upper()
        yield name if operand.required or name.startswith("[") else f"[{name}]"


def commands() -> str:
    listed = typer.main.get_command(app).commands
    uses = Counter(option for command in listed.values() for option in options_of(command))
    shared = [option for option, count in uses.items() if count >= SHARED_BY]
    parts = ["## Shared options", "\n".join(line for _, line in shared)]
    for name, command in listed.items():
        summary = " ".join(command.help.partition("\n\n")[0].split())
        own = "\n".join(option[1] for option in options_of(command) if option not in shared)
        also = ", ".join(f"`{option[0]}`" for option in options_of(command) if option in shared)
        usage = " ".join(["docfresh", name, *operands_of(command)])
        parts += [f"## `{usage}`", with_code(summary) + (f" Takes {also}." if also else ""), own]
    return "\n\n".join(filter(None, parts))


def models() -> dict[str, dict[str, Any]]:
    """The keys of each part of config.yaml, by the name of its model."""
    schema = Config.model_json_schema()
    return {name: part["properties"] for name, part in {"Config": schema, **schema["$defs"]}.items()}


def keys(model: str, table: str) -> str:
    written = {key: meaning.strip() for key, meaning in KEY_AND_MEANING.findall(table)}
    lines = ["| Key | Type | Default | Meaning |", "|---|---|---|---|"]
    for key, field in models()[model].items():
        forms = (form.get("type") for form in field.get("anyOf", [field]))
        kind = " or ".join(TYPES.get(form, "map") for form in forms if form != "null")
        value = field.get("default")
        default = "`" + json.dumps(value).strip('"') + "` " if isinstance(value, str | int | float) else ""
        meaning = with_code(field.get("description", "")) or written.get(key, "")
        lines.append(f"| `{key}` | {kind} | {default}| {meaning} |")
    return "\n".join(lines)


def renewed(page: str) -> str:
    """The page, with each of its lists as the code has it now."""
    return LIST.sub(lambda old: f"{old[1]}{commands() if old[2] == 'commands' else keys(old[2], old[3])}\n\n", page)


if __name__ == "__main__":
    for path in PAGES:
        path.write_text(renewed(path.read_text("utf-8")), "utf-8")
