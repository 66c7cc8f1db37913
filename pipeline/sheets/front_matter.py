"""A sheet's YAML or TOML front matter: its values, each with its place in the file."""

import re
import tomllib
from collections.abc import Iterator
from datetime import date
from typing import Any, NamedTuple

from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError
from ruamel.yaml.nodes import MappingNode, ScalarNode, SequenceNode

from pipeline.errors import DocfreshError
from pipeline.read.formats.markdown_page import FRONT_MATTER
from pipeline.sheets.spans import Span

LONE_RETURN = re.compile(r"\r(?!\n)")  # a line end of old Macs
NEXT_KEY = re.compile(r"\n(?=[\w\"'-]+ *[:=](?!//))")  # the line break before "title:" or "title ="
# A key that docfresh reads: "version:", "last_verified ="
NEEDED = re.compile(r"(?:version|sources|last[_-]?verified) *[:=]", re.IGNORECASE)
TOML_COMMENT = re.compile(r"""("(?:[^"\\\n]|\\.)*"|'[^'\n]*')|#.*""")  # "# a comment". Quoted text is stepped over.
TOML_VALUE_END = r"(?![^\s\"',\]}T])"  # a quote, a comma, a bracket, a space, or the T before a time
IN_A_LIST = "[]"


class Value(NamedTuple):
    path: tuple[str, ...]  # its keys, with IN_A_LIST for each list on the way
    text: Span  # as it is written, less its quotes


class FrontMatter(NamedTuple):
    end: int
    values: list[Value]
    is_toml: bool = False


def front_matter(text: str, label: str) -> FrontMatter:
    """The front matter of a sheet's text, which is empty if it has none.

    Some tools allow what YAML does not, such as `globs: *.ts`. So only a fault in a key that we need is an error.
    """
    text = LONE_RETURN.sub("\n", text)
    if not (found := FRONT_MATTER.match(text)):
        return FrontMatter(int(text.startswith("\ufeff")), [])
    body, is_toml = Span.at(found["body"] or "", found.start("body")), found["fence"] == "+++"
    values = _values(body, is_toml)
    if values is None:
        values = []
        for key in body.split(NEXT_KEY):
            if (own := _values(key, is_toml)) is None and (needed := NEEDED.match(key.text)):
                line, name = text.count("\n", 0, key.start) + 1, needed[0].rstrip(" :=")
                raise DocfreshError(
                    f"{label}:{line}: {name} in the front matter is not valid {'TOML' if is_toml else 'YAML'}."
                )
            values += own or []
    return FrontMatter(found.end(), values, is_toml)


def _values(body: Span, is_toml: bool) -> list[Value] | None:
    """The values in some YAML or TOML, or None if it cannot be parsed."""
    try:
        if is_toml:
            return list(_in_toml(tomllib.loads(body.text.rstrip(), parse_float=str), (), body.replaced(TOML_COMMENT)))
        return list(_in_yaml(YAML(typ="base", pure=True).compose(body.text.replace("\t", " ")), (), body, set()))
    except (YAMLError, ValueError, RecursionError):
        return None


def _in_yaml(node: Any, path: tuple[str, ...], body: Span, seen: set[int]) -> Iterator[Value]:
    if isinstance(node, ScalarNode):
        yield Value(path, body[node.start_mark.index : node.end_mark.index].strip("\"' \r\n"))
    elif id(node) not in seen:  # an alias may hold itself
        seen.add(id(node))
        for item in node.value if isinstance(node, SequenceNode) else ():
            yield from _in_yaml(item, (*path, IN_A_LIST), body, seen)
        for key, item in node.value if isinstance(node, MappingNode) else ():
            yield from _in_yaml(item, (*path, str(key.value)), body, seen)


def _in_toml(value: object, path: tuple[str, ...], rest: Span) -> Iterator[Value]:
    """Each scalar in a TOML value, with its place.

    tomllib gives no places, so the scalar is looked for in `rest`, the text after its key.
    """
    if isinstance(value, dict):
        for key, item in value.items():
            if found := re.search(rf"(?m)(?:^[ \t]*|[\[.]|[{{,] *)[\"']?{re.escape(key)}[\"']?\s*[=.\]]", rest.text):
                yield from _in_toml(item, (*path, key), rest[found.end() - 1 :])
    elif isinstance(value, list):
        for item in value:
            yield from _in_toml(item, (*path, IN_A_LIST), rest)
    else:
        written = str(value)[:10] if isinstance(value, date) else str(value)  # a date, less its time
        if found := re.search(re.escape(written) + TOML_VALUE_END, rest.text):
            yield Value(path, rest.group(found))
