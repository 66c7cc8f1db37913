"""One entry of a help text, such as "-o, --out <FILE>  Where to write", to an Option."""

import re
from dataclasses import replace

from pipeline.patterns import regex
from pipeline.usage.grammar import MANY, Option

NAME = regex(r"--?(?:\[[a-z-]{1,12}\])?[\w?#@](?:[\w.+-]*[\w+])?|-[.:!]")  # -v, --out, --[no-]color
JOINT = regex(r"\s*[,/|]\s*(?=[-+])|\s+(?:or\s+)?(?=--?\w)|[+|]\w[\w-]*")  # in "-o, --out", "-v|vv"
# A value as help draws it: "<FILE>", "[N ...]", "{a,b}", "[HOST/]OWNER/REPO", "string"
VALUE = regex(
    r"(?:<[^<>]{0,400}>|\[(?:[^\[\]]|\[[^\[\]]{0,400}\]){0,2000}\]|\{[^{}]{0,4000}\}|\([^()\s]{0,400}\)"
    r"|\"[^\"]{0,200}\"|'[^']{0,200}'|,(?![\s-]|$)|[^\s,])+"
)
DRAWN = regex(r"[<\[{]|\(\S+\|\S+\)|\.\.\.|[A-Z][A-Z\d_-]*+(?![a-z'])")  # is plainly no prose: <n>, FILE, ...
GAP = regex(r"\s{2,}|\t|$")  # ends a column
# A value in a column of its own, before the description: "TEXT  ", "[a|b]  ", "<int>  "
VALUE_COLUMN = regex(r"\s+(?=(?:[A-Z_]{3,}(?: RANGE)?(?:\.\.\.)?|[\[<]\S*\|\S*|<[^<>]+>\S*)(?:  |$))")
ROW_OF_OPTIONS = regex(r"-\w\w+(?: [^\s,-]+)* -\w\w")  # "-print -fprint FILE -ls": several, and no aliases
VALUES_BY_TAG = {"boolean": 0, "count": 0, "string": 1, "number": 1, "array": MANY}
TYPE_TAG = regex(rf"\[({'|'.join(VALUES_BY_TAG)})\]")  # at the end of a description: "[string]"
REQUIRED = regex(r"[\[(]required[\])]", re.IGNORECASE)  # "[required]", "(required)"
BRACKETED = regex(r"\[[^\[\]]*\]")  # the "[no-]" of "--[no-]color"
SEVERAL = regex(r"<(\w+(?: \w+)+)>(?:\.\.\.)?")  # "<TEXT INTEGER>..." is a pair that may be given again
DRAWN_CHOICES = regex(r"\{([^{}]+)\}|[\[<(]?([\w.+-]+(?: ?\| ?[\w.+-]+)+)[\]>)]?")  # {a,b} [a|b] <a|b>
# "[possible values: a, b]", '(choices: "a", "b", default: "a")', "<options: a|b>", "{a|b}". Not "SIDE is one of: a, b",
# which may tell of a part of the value.
STATED_CHOICES = regex(
    r"[\[(<](?:possible values|choices|options|allowed values|one of):\s((?:(?!, (?:default|preset|env):)[^\[\]()<>])+)"
    r"|(?<!\S)\{([\w.+-]+(?:\|[\w ,.+-]+)+)\}"
    r"|\b(?:allowed|valid|possible) values(?: are)?:\s([\w\"-]+(?:, [\w\"-]+)+)(?=\.?$|\. | \()"
    r"|(?<!(?-i:[A-Z]{2}) is )\bone of:?\s([\w\"-]+(?:(?:, |\|)[\w\"-]+)+)(?=\.?$|\. | \()",
    re.IGNORECASE,
)
LISTED_CHOICE = regex(r"- ([\w.+-]+)(?::\s|:?$)")  # a line under "Possible values:"
ALIASES = regex(r"\[(?:short )?alias(?:es)?: ([^\[\]]+)\]")  # "[aliases: --colour, -C]"
# Among alternatives, these stand for a value and are none: "<file|url>"
KIND_OF_VALUE = regex(
    r"file(?:name)?|path|dir(?:ectory)?|ur[il]|date|name|id|num(?:ber)?|n|int(?:eger)?|str(?:ing)?|pattern|regexp?"
    r"|glob|value|command|host|size|data|.*\.\..*|etc\.?",
    re.IGNORECASE,
)
SHORT_ARGUMENT = 2  # words; more plain words than this after a name are its description


def read_option(line: str, below: list[str]) -> Option | None:
    """The Option that an entry defines, or None if it does not start with one.

    `line` starts the entry, and `below` holds its further lines.
    """
    names, values, rest = split_option(line)
    if not names:
        return None
    description = " ".join(" ".join([rest, *below]).split())
    for stated in ALIASES.findall(description):
        names += [name if name[0] == "-" else "-" * min(len(name), 2) + name for name in re.findall(r"[\w-]+", stated)]
    option = with_values(Option(tuple(dict.fromkeys(names))), values)
    if not values and (tag := TYPE_TAG.search(description)):
        most = VALUES_BY_TAG[tag[1]]  # such parsers let the value be left out, unless it is one of some choices
        least = min(most, int("[choices:" in description))
        option = replace(option, least=least, most=most, value_name=f"<{tag[1]}>" if most else "")
    elif not values and rest[:1] == " " and rest[1:2].islower():
        option = replace(option, is_vague=True)  # "-n count of lines": the first word may be a value
    has_several_forms = len(names) > len(set(names))  # "--lease, --lease=<ref>"
    is_unclear = values and not description and not DRAWN.search(" ".join(values))
    if has_several_forms or is_unclear or ROW_OF_OPTIONS.match(line):
        option = Option(option.names, is_vague=True)
    choices = (option.choices or _stated_choices(description, below)) if option.most or option.is_vague else ()
    is_required = bool(REQUIRED.search(description)) and "default:" not in description
    return replace(option, choices=choices, is_required=is_required)


def split_option(line: str) -> tuple[list[str], list[str], str]:
    """The names, the values drawn after the name that shows most, and the text that follows."""
    names: list[str] = []
    values: list[str] = []
    at = 0
    while name := NAME.match(line, at):
        optional = BRACKETED.search(name[0])
        names += [BRACKETED.sub("", name[0]), re.sub(r"[\[\]]", "", name[0])] if optional else [name[0]]
        own, at = _values(line, name.end())
        values = own if len(own) >= len(values) else values
        before = at
        while joint := JOINT.match(line, at):
            at = joint.end()
        if at == before:
            break
    return names, values, line[at:]


def _values(line: str, at: int) -> tuple[list[str], int]:
    """The values drawn from `at` on, and where they end."""
    values = []
    if line.startswith("...", at):  # the option itself may be given again
        at += 3
    if line[at : at + 1] in ("=", "[", "<", ":", "{") and (joined := VALUE.match(line, at)):
        values, at = [joined[0]] if joined[0] != ":" else [], joined.end()
    elif column := VALUE_COLUMN.match(line, at):
        at = column.end() - 1
    plain: list[str] = []
    end = at
    while line[at : at + 1] == " " and not JOINT.match(line, at) and (value := VALUE.match(line, at + 1)):
        at = value.end()
        if DRAWN.match(value[0]) and not plain and not TYPE_TAG.fullmatch(value[0]):
            values, end = [*values, value[0]], at
        elif len(plain := [*plain, value[0]]) > SHORT_ARGUMENT + sum(map(bool, map(DRAWN.match, plain))):
            return values, end
    is_whole_column = GAP.match(line, at) or (JOINT.match(line, at) and not "".join(plain[:1]).istitle())
    return (values + plain, at) if is_whole_column and not TYPE_TAG.search(" ".join(plain)) else (values, end)


def with_values(option: Option, values: list[str]) -> Option:
    """The option with the arity and the choices that its drawn values show."""
    if not values:
        return option
    drawn = " ".join(values)
    first = values[0].removeprefix("=")
    choices = drawn_choices(re.sub(r"^\[=(.*)\]$", r"\1", first).removesuffix("..."))
    option = replace(option, value_name=drawn.removeprefix("="), choices=choices)
    if first.rstrip(":") in ("true", "false") and values[0][0] == "=":  # "--all=false:" shows a switch's default
        return replace(option, value_name="")
    if first.strip("<>[]").lower() in ("bool", "boolean"):  # drawn for a switch as often as for a value
        return replace(option, is_vague=True)
    if "[=" in first[:2] or re.match(r"\w+\[=", first) or first == "count":  # "[=WHEN]", 'string[="all"]'
        return replace(option, most=1, is_attached=first != "count")
    if (several := SEVERAL.fullmatch(first)) and first.isupper() and first.endswith("..."):
        return replace(option, least=len(several[1].split()), most=len(several[1].split()))
    needed = [value for value in values if value != "..." and not re.fullmatch(r"\[.*\]\.*", value, re.DOTALL)]
    is_one_phrase = "RANGE" in values or not all(map(DRAWN.match, needed))  # "INTEGER RANGE", "file name"
    least = min(len(needed), 1) if is_one_phrase else len(needed)
    if choices and first[0] == "[" and first[1] not in "{<=":  # the brackets of "[a|b]" only hold it together
        least = 1
    return replace(option, least=least, most=MANY if "..." in drawn else 1 if "RANGE" in values else len(values))


def drawn_choices(drawn: str) -> tuple[str, ...]:
    """The choices that a value shows: ("a", "b") for "{a,b}", "[a|b]" or "<a|b>", and () for anything else."""
    found = DRAWN_CHOICES.fullmatch(drawn) or DRAWN_CHOICES.fullmatch(drawn[1:-1] if drawn[:2] in ("[{", "[<") else "")
    if not found:
        return ()
    choices = tuple(choice.strip() for choice in re.split(r"[,|]", found[1] or found[2]))
    kinds = [choice for choice in choices if KIND_OF_VALUE.fullmatch(choice) or (choice.isupper() and drawn[0] != "[")]
    are_kinds = found[2] and (len(kinds) == len(choices) or any(map(str.isupper, kinds)) if drawn[0] == "[" else kinds)
    return () if are_kinds or re.search(r"[<\[]|\.\.\.", found[1] or found[2]) else choices


def _stated_choices(description: str, below: list[str]) -> tuple[str, ...]:
    if "Possible values:" in below:
        listed = map(LISTED_CHOICE.match, below[below.index("Possible values:") :])
        return tuple(found[1] for found in listed if found)
    if not (stated := STATED_CHOICES.search(description)):
        return ()
    text = re.sub(r"(?<=\w-) ", "", stated[stated.lastindex or 0])  # a word that was wrapped at its hyphen
    choices = tuple(filter(None, (choice.strip(" \"'") for choice in re.split(r"[,|]", text))))
    return () if any(".." in choice or choice.startswith(("etc", "or ")) for choice in choices) else choices


def merged(one: Option, other: Option) -> Option:
    """One option from two entries for one name, which allows what either of them allows."""
    return replace(
        one,
        names=tuple(dict.fromkeys(one.names + other.names)),
        least=min(one.least, other.least),
        most=max(one.most, other.most),
        choices=tuple(dict.fromkeys(one.choices + other.choices)) if one.choices and other.choices else (),
        is_attached=one.is_attached and other.is_attached,
        is_vague=one.is_vague or other.is_vague,
    )
