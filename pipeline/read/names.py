"""Names: the flags, commands, keys, variables, paths and settings that a piece of text spells out."""

from collections.abc import Sequence
from enum import StrEnum
from functools import lru_cache
from typing import NamedTuple

from pipeline.patterns import regex
from pipeline.read.keys import key_named


class Type(StrEnum):
    FLAG = "flag"
    COMMAND = "command"  # starts with its program
    SUBCOMMAND = "subcommand"  # listed under a command, without it
    SLASH = "slash command"
    KEY = "key"
    VARIABLE = "variable"
    PATH = "path"
    WORD = "name"  # a setting or a value
    CONCEPT = "concept"  # a row with no name; pages define none


class Name(NamedTuple):
    type: Type
    text: str

    @property
    def is_short_flag(self) -> bool:
        return self.type is Type.FLAG and len(self.text) == 2


# -v, --dry-run, --[no-]color, -Xlog, and +x before a comma
FLAG = regex(r"(?<![\w/<.=*-])(--?|\+(?=[a-z](?:,|$)))(\[no-?\])?([A-Za-z0-9?](?:[\w-]|\.(?=\w))*+)")
SLASH = regex(r"/[A-Za-z?][\w:-]*+(?![/.]\S|/)((?: [a-z][a-z-]*+(?![^\s,]))*)")  # /chat save, but not /etc/x
# "KILN_HOME", "$HOME", "KILN_<NAME>_KEY=1"
VARIABLE = regex(r"\$?\{?([A-Z][A-Z0-9]*+(?:_(?:[A-Z0-9]++|<\w+>|\{\w+\}|\*))+|(?<=[${])[A-Z]{2,})\}?(?:=.*)?")
NAMED_VARIABLE = regex(r"(?<![\w{])[A-Z][A-Z\d]*+(?:_++(?:[A-Z\d]++|<[\w-]+>|\{\w+\}|\*))+(?![\w/]|\.\w)")
# "theme": "dark", editor.font_size = 12, [tool.lint], $schema
SETTING = regex(r"\[{0,2}[\"']?(\$?[A-Za-z_](?:[\w@*-]|<\w+>|\[\]|\.(?=[\w<*]))*+)[\"']?\]{0,2}(?: ?[:=](?!//).*)?")
# "[env: TOOL_HOME=]", "[$TOOL_HOME]"
VARIABLE_TAG = regex(r"\[(?:env(?: var)?: *\"?|\$)([A-Z][A-Z0-9_]+)[^\[\]]*\]")
TEMPLATE = regex(r"\$?\{\{? ?([\w.]+) ?\}\}?")  # ${workspacePath}, {{args}}
# "plan.toml"
FILE_ENDING = regex(r"\.(?:md|json[cl5]?|toml|ya?ml|txt|ini|cfg|conf|lock|sh|ps1|pyi?|[jt]s|xml|env|db|sb)$")
# The characters of a path: "~/.kiln/<name>/plan.toml"
PATH_SHAPE = regex(r"(?:<[^<>]{1,40}>|Application Support|Program Files|[\w~$%{}*.:@+/\\-])++")
OR_ELSE = regex(r"\$\{\w+:?-([^{}]*)\}")  # ${XDG_CONFIG_HOME:-~/.config} is ~/.config
PLACEHOLDER = regex(r"<[^<>]*>|\{[^{}]*\}")  # "<name>", "{name}"
# "tool add" in "tool add <name>"; "tool shelves:add"
LEADING_WORDS = regex(r"[A-Za-z][\w.+-]*+(?: [a-z][a-z0-9-]*+(?::[a-z][a-z-]*+)*+(?![^\s,|]))*")
RELEASE = regex(r"v\d+\.\d")  # v1.2, which is no name
INI_SECTION = regex(r"^\[[\w.:-]+\] (?=[a-z]\w*(?:$| ?=))")  # "[run] " before a key
PROMPT = regex(r"^(?:[$>%❯] |PS> )")  # "$ kiln", "PS> kiln"


@lru_cache(4096)
def names_in(literal: str) -> list[Name]:
    """The names that a code span or a help entry's left side consists of."""
    literal = PROMPT.sub("", literal.strip())
    literal = INI_SECTION.sub("", literal)
    if RELEASE.match(literal):
        return []
    if FLAG.match(literal.lstrip("[")):
        return flags_in(literal)
    if slash := SLASH.match(literal):
        return [Name(Type.SLASH, slash[0])]
    if (key := key_named(literal)) and not (literal.islower() and literal.isalpha() and len(literal) > 1):
        return [Name(Type.KEY, key)]
    if variable := VARIABLE.fullmatch(literal.removeprefix("export ")):
        return [Name(Type.VARIABLE, PLACEHOLDER.sub("*", variable[1]))]
    if template := TEMPLATE.fullmatch(literal):
        return [Name(Type.WORD, template[1])]
    if is_path(literal):
        return [Name(Type.PATH, path_named(literal))]
    if setting := SETTING.fullmatch(literal):
        return [Name(Type.WORD, PLACEHOLDER.sub("*", setting[1]).replace("[]", ""))]
    if " " in literal and (words := LEADING_WORDS.match(literal)) and literal[0].islower():
        return [Name(Type.COMMAND, words[0])]
    return []


def flags_in(text: str) -> list[Name]:
    flags = []
    for dashes, negation, word in FLAG.findall(text):
        if not word.isdecimal() or text.startswith(dashes + word):
            flags.append(Name(Type.FLAG, dashes + word))
        if negation:
            flags.append(Name(Type.FLAG, dashes + negation.strip("[]") + word))
    return list(dict.fromkeys(flags))


def variables_in(text: str, programs: Sequence[str]) -> list[str]:
    """The variables with a program's prefix that the text names: KILN_HOME, KILN_<NAME>_KEY."""
    prefixes = tuple(f"{program.upper().replace('-', '_')}_" for program in programs)
    found = NAMED_VARIABLE.findall(text) if any(prefix in text for prefix in prefixes) else []
    return [name for name in found if name.startswith(prefixes)]


def is_path(text: str) -> bool:
    if not ("/" in text or "\\" in text or ("." in text and (text[0] == "." or FILE_ENDING.search(text)))):
        return False
    return "://" not in text and bool(PATH_SHAPE.fullmatch(text)) and any(map(str.isalpha, text))


def path_named(text: str) -> str:
    """One spelling for a path: forward slashes, `~` for home, `*` for a placeholder, no placeholder root."""
    path = OR_ELSE.sub(r"\1", text.replace("\\", "/").replace("${HOME}", "~").replace("$HOME", "~"))
    path = PLACEHOLDER.sub("*", path).removeprefix("./")
    return path.removeprefix("*/").rstrip("/") or path


def is_distinctive(name: Name) -> bool:
    """Whether the name is one by its spelling alone: `maxTurns` is, `auto` could be any word."""
    if name.type is Type.WORD:
        return any(mark in name.text for mark in "._$") or not (name.text[1:].islower() or name.text.isupper())
    return name.type is not Type.KEY or "+" in name.text[1:] or name.text[1:].isdecimal()


def is_negation(one: str, other: str) -> bool:
    """Whether one flag is the other's opposite, as --color and --no-color are."""
    return one != other and one.replace("--no-", "--", 1) == other.replace("--no-", "--", 1)
