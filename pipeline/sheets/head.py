"""What a Markdown or text file says of itself, in its front matter or its body: its date, version and sources."""

import re
import tomllib
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, datetime
from itertools import pairwise
from typing import Any, NamedTuple

from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError
from ruamel.yaml.nodes import MappingNode, ScalarNode, SequenceNode

from pipeline.errors import DocfreshError
from pipeline.patterns import regex
from pipeline.read.formats.markdown_page import FRONT_MATTER
from pipeline.sheets.blocks import SheetBlock, SheetShape
from pipeline.sheets.spans import Span

LONE_RETURN = regex(r"\r(?!\n)")  # a line end of old Macs
NEXT_KEY = regex(r"\n(?=[\w\"'-]+ *[:=](?!//))")  # the line break before "title:" or "title ="
# A key that docfresh reads: "version:", "last_verified ="
NEEDED = regex(r"(?:version|sources|last[_-]?verified) *[:=]", re.IGNORECASE)
TOML_COMMENT = regex(r"""("(?:[^"\\\n]|\\.)*"|'[^'\n]*')|#.*""")  # "# a comment". Quoted text is stepped over.
TOML_VALUE_END = r"(?![^\s\"',\]}T])"  # a quote, a comma, a bracket, a space, or the T before a time
IN_A_LIST = "[]"
OF_THE_PAGE = frozenset({"meta", "metadata", "extra", "params"})  # under any other key, a date is something else's
# "2026-05-05", "May 5, 2026", "5 May 2026"
DATE = regex(r"\d{4}[-/]\d\d[-/]\d\d|[A-Z][a-z]{2,8} \d\d?, \d{4}|\d\d? [A-Z][a-z]{2,8} \d{4}")
SPELLINGS = ("%Y-%m-%d", "%Y/%m/%d", "%B %d, %Y", "%b %d, %Y", "%d %B %Y", "%d %b %Y")
DATE_KEY = regex(r"(?i:(?P<last>last[ _-]?)?(?P<word>verified|checked|reviewed|updated)(?:[ _]on)?)")  # lastVerified
# "**Last verified:** 5 May 2026"
DATE_LINE = regex(rf"[*_( ]*{DATE_KEY.pattern}[*_:\"' \t]+(?P<date>{DATE.pattern})(?P<rest>.*)")
WORD = regex(r"[^\W_]")  # any letter or digit
# The start of a comment such as "sources: https://example.com"
SOURCES_COMMENT = regex(r"sources?:", re.IGNORECASE)
# Without the punctuation after it: "(https://example.com/cli)."
URL = regex(r"https?://[^\s\"'<>\]]+?(?=[,)]?(?:[\s\"'<>\]]|-->|$)|\)[.,;:])")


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


def is_yaml(text: str) -> bool:
    return _values(Span.at(text, 0), False) is not None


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


class Stamp(NamedTuple):
    """A date that may be the sheet's own. The surest sorts first."""

    is_vague: bool  # a bare "Checked" below the rows
    is_an_update: bool
    is_in_the_body: bool
    is_a_claim: bool  # its line says more, such as "against the docs, version 1.3", which a new date could make untrue
    date: Span


def stamp_in(matter: FrontMatter, blocks: list[SheetBlock], first_row: int, last_row: int) -> Stamp | None:
    """The sheet's date. `first_row` and `last_row` are offsets."""
    stamps = [
        Stamp(
            False,
            key["word"].lower() == "updated",
            False,
            bool(value.text.text[day.end() :].strip().count(" ")),
            value.text.group(day),
        )
        for value in matter.values
        if value.path and OF_THE_PAGE.issuperset(value.path[:-1])
        if (key := DATE_KEY.fullmatch(value.path[-1]))
        if (day := DATE.match(value.text.text) or (_is_meant_for_us(key, value) and re.match(".+", value.text.text)))
    ]
    stamps += _stamps_in(blocks, first_row, last_row)
    alike = Counter(stamp[:3] for stamp in stamps)  # several in the body are their sections' dates
    own = (stamp for stamp in stamps if not stamp.is_in_the_body or alike[stamp[:3]] == 1)
    return min(own, key=lambda stamp: stamp[:4], default=None)


def _is_meant_for_us(key: re.Match[str], value: Value) -> bool:
    """Whether a key is `lastVerified` and has a value, which must then be a date."""
    is_ours = key["last"] and key["word"].lower() == "verified" and len(value.path) == 1
    return bool(is_ours) and value.text.text not in ("null", "~")


def _stamps_in(blocks: list[SheetBlock], first_row: int, last_row: int) -> Iterator[Stamp]:
    """The dates in a sheet's body that may be its own.

    A date without "last" counts only under the title, or in a paragraph that closes the last section with rows.
    """
    heading = 0  # where the latest stands, the title apart
    for block in blocks:
        heading = block.end if block.level and block is not blocks[0] and (heading or block.level > 1) else heading
        is_text = (
            block.shape in (SheetShape.PARAGRAPH, SheetShape.ITEM, SheetShape.COMMENT) or "\t" in block.text.text[:20]
        )
        for line, below in pairwise(
            [*block.lines, Span()] if is_text and block.shape is not SheetShape.LISTING else []
        ):
            if found := DATE_LINE.match(line.text):
                is_at_the_top = not heading and line.start <= first_row
                is_at_the_foot = heading < last_row <= line.start and block.shape is SheetShape.PARAGRAPH
                if found["last"] or is_at_the_top or is_at_the_foot:
                    is_a_claim = bool(WORD.search(found["rest"])) or below.text[:1].islower() or below.text[:1] == "("
                    is_vague, is_an_update = not (found["last"] or is_at_the_top), found["word"].lower() == "updated"
                    yield Stamp(is_vague, is_an_update, not is_at_the_top, is_a_claim, line.group(found, "date"))


def version_in(matter: FrontMatter) -> Span:
    written = next((value.text for value in matter.values if value.path == ("version",)), Span())
    return written.group(word) if (word := re.match(r"\w\S*", written.text)) else Span()


def urls_in(span: Span) -> list[Span]:
    return [span.group(found) for found in URL.finditer(span.text)]


def sources_in(matter: FrontMatter) -> list[Span]:
    return [url for value in matter.values if value.path[:1] == ("sources",) for url in urls_in(value.text)]


def read_date(written: str) -> tuple[date, str] | None:
    """A written date and its strptime format, or None if it is no date."""
    for spelling in SPELLINGS:
        with suppress(ValueError):
            return datetime.strptime(written.replace("Sept ", "Sep "), spelling).date(), spelling
    return None


def respelled(written: str, day: date) -> str:
    """`day`, in the manner of `written`."""
    _, spelling = read_date(written) or (day, SPELLINGS[0])
    is_padded = " " not in spelling or re.search(r"\b0\d\b", written)
    return day.strftime(spelling if is_padded else spelling.replace("%d", str(day.day)))
