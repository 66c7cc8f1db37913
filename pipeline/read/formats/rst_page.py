"""reStructuredText to blocks, by way of HTML. Sphinx's directives and roles are read as the text that they show."""

import re
from collections.abc import Sequence
from typing import Any

from docutils import nodes
from docutils.core import publish_parts
from docutils.parsers.rst import Directive, directives, roles
from docutils.parsers.rst.directives.tables import CSVTable, ListTable, Table
from docutils.writers.html5_polyglot import HTMLTranslator, Writer

from pipeline import limits
from pipeline.patterns import regex
from pipeline.read.formats.html_page import LINE, read_rendered
from pipeline.read.passages import TOO_DEEP, TOO_MANY, Block, OverLimit
from pipeline.read.words import word_set

DIRECTIVE = regex(r"\.\. ([\w:-]{1,40}?)::(?= |$)", re.MULTILINE)  # .. option:: --soak
ROLE = regex(r"(?<![\w`]):([\w:-]{1,40}):`")  # :ref:`holding`
TARGET = regex(r"(?<=\S) ?<[^<>]+>$")  # in :ref:`the guide <holding>`
OPTION_LINE = regex(r":(?:line[\w-]+|emphasize-lines|caption|name|class|force|dedent):( |$)")  # of a listing
ASIDES = frozenset({"note", "tip", "hint", "important", "warning", "caution", "attention", "admonition", "seealso"})
ENTRIES = frozenset({"option", "cmdoption", "envvar", "confval", "conf", "describe", "data", "setting", "object"})
LISTINGS = frozenset({"code", "code-block", "sourcecode", "parsed-literal"})
UNSEEN = word_set("toctree contents include literalinclude raw image index highlight program")
LEAD_INS = {
    "deprecated": "Deprecated since",
    "versionadded": "Added in",
    "versionchanged": "Changed in",
    "versionremoved": "Removed in",
}
PROSE_ROLES = frozenset({"ref", "doc", "term", "abbr", "pep", "rfc", "emphasis", "strong"})  # the others show code
SETTINGS = {
    "file_insertion_enabled": False, "raw_enabled": False, "_disable_config": True, "report_level": 5, "halt_level": 5,
    "doctitle_xform": False, "docinfo_xform": False, "syntax_highlight": "none", "embed_stylesheet": False,
    "line_length_limit": limits.BODY_BYTES, "traceback": True,
}  # fmt: skip


class _AsShown(Directive):
    """Stands in for every directive. All that follows "::" is its content, the rest of that line first."""

    has_content = True

    def run(self) -> list[nodes.Node]:
        name = self.name.rpartition(":")[2]
        argument = self.block_text.partition("\n")[0].partition("::")[2].strip()
        skipped = int(bool(argument) and name in (*ENTRIES, *LISTINGS, *LEAD_INS))
        body = self.content[skipped:]
        if name in UNSEEN:
            return []
        if name in LISTINGS:
            lines = [(n, line) for n, line in enumerate(body, skipped + 1) if line and not OPTION_LINE.match(line)]
            listing = nodes.literal_block("", "\n".join(body[lines[0][0] - skipped - 1 :]) if lines else "")
            listing.line = self.content_offset + (lines[0][0] if lines else 0)
            return [listing]
        inside = nodes.definition()
        self.state.nested_parse(body, self.content_offset + skipped, inside)
        if name in ENTRIES:
            title: nodes.Element = nodes.term("", "", nodes.literal("", argument))
            title.line = self.lineno
            return [nodes.definition_list("", nodes.definition_list_item("", title, inside))]
        if name not in LEAD_INS:
            first = inside.next_node(nodes.paragraph)
            if argument and first and name not in ASIDES and "table" not in name:
                first.insert(0, nodes.Text(f"{name.title()}: "))
            return inside.children
        title = nodes.paragraph("", "", *self.state.inline_text(f"{LEAD_INS[name]} {argument}", self.lineno)[0])
        title.line = self.lineno
        return [title, *inside.children]


class _WholeTable(Table):
    """A table that keeps its text if it is ragged, when docutils would drop it whole. It reads no other file."""

    def run(self) -> Sequence[Any]:
        found = [] if self.options.keys() & {"file", "url"} else super().run()
        if found and isinstance(found[0], nodes.table):
            return found
        self.state.nested_parse(self.content, self.content_offset, inside := nodes.definition())
        return inside.children


TABLES = {"list-table": ListTable, "csv-table": CSVTable}  # the directives that docutils runs itself


def _as_shown(name: str, _: str, text: str, *__: Any, **___: Any) -> tuple[list[nodes.Node], list[nodes.Node]]:
    shown = TARGET.sub("", text) if name.rpartition(":")[2] in PROSE_ROLES else text
    return [nodes.Text(shown) if name.rpartition(":")[2] in PROSE_ROLES else nodes.literal("", shown.lstrip("~!"))], []


class _WithLines(HTMLTranslator):
    def starttag(self, node: Any, tagname: str, suffix: str = "\n", empty: bool = False, **attributes: Any) -> str:
        if line := getattr(node, "line", None):
            attributes[LINE] = line - isinstance(node, nodes.title)  # a title has the line of the rule under it
        return super().starttag(node, tagname, suffix, empty, **attributes)

    def visit_literal(self, node: nodes.literal) -> None:
        self.body.append(f"<code>{self.encode(node.astext())}</code>")
        raise nodes.SkipNode


def read_rst(text: str) -> list[Block]:
    if text.count("\n") > limits.RST_LINES:
        raise OverLimit(TOO_MANY)
    for name in set(DIRECTIVE.findall(text)) - {"table", "replace"}:
        directives.register_directive(name, type(name, (_WholeTable, TABLES[name]), {}) if name in TABLES else _AsShown)
    for name in set(ROLE.findall(text)):
        roles.register_local_role(name, _as_shown)  # type: ignore[arg-type]
    writer = Writer()
    writer.translator_class = _WithLines
    try:
        html = publish_parts(text, writer=writer, settings_overrides=SETTINGS)["body"]
    except RecursionError as error:
        raise OverLimit(TOO_DEEP) from error
    return read_rendered(html)
