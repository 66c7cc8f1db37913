"""Reads an option of a command line, with its values."""

import re
from itertools import takewhile

from pipeline.usage import lookups
from pipeline.usage.cursor import ANOTHER_COMMAND, UNPROBED, Cursor, Passed
from pipeline.usage.grammar import MANY, Option
from pipeline.usage.misuse import MisuseKind, Replacement, nearest
from pipeline.usage.shell import ShellWord

TYPESET_DASH = re.compile(r"-?[‐‑‒–—―−][-‐‑‒–—―−]?(?=[A-Za-z])")  # what an editor makes of "--"
NUMBER = re.compile(r"[-+]?\d+")  # "-1" is a value, even where it is an option too
TRUTH = re.compile(r"true|false|t|f|\d+", re.IGNORECASE)  # what lenient parsers let a switch be set to
MAY_START_WITH_A_DASH = re.compile(r"arg|opt|flag|pattern|regex|expr|cmd|command", re.IGNORECASE)  # names of values


def read_option_word(line: Cursor, word: ShellWord) -> None:
    name, equals, _ = word.text.partition("=")
    if option := _find(line, name):
        _take(line, word.part(0, len(name)), option, word.part(len(name) + 1) if equals else None)
    elif name.startswith("--") or line.usage.habits.ignores_dash_count or _is_one_word(line, name):
        _unknown(line, word.part(0, len(name)), word, has_value=bool(equals))
    else:
        _joined_shorts(line, word)


def _is_one_word(line: Cursor, name: str) -> bool:
    """Whether a word such as "-print" is one option that the help's prose names.

    It is not if it can be read as joined short options, as "-cf" or "-tVALUE" in an example can.
    """
    letters = (_find(line, f"-{letter}") for letter in name[1:])
    return name in line.usage.mentioned and None in takewhile(lambda option: not (option and option.most), letters)


def _find(line: Cursor, name: str) -> Option | None:
    if option := lookups.option_named(name, line.usage):
        return option
    for parent in reversed(line.parents):
        option = lookups.option_named(name, parent)
        if option and (option.is_inherited or not line.usage.habits.is_strict):
            return option
    return None


def _joined_shorts(line: Cursor, word: ShellWord) -> None:
    """Reads a word of short options that are joined to each other or to a value: "-xzvf", "-j4", "-ofile"."""
    name = word.text.partition("=")[0]
    letters = []
    for at, letter in enumerate(word.text[1 : word.known], 1):
        option = _find(line, f"-{letter}")
        if not option and (letter.isdigit() or letter == "="):  # "head -20"
            line.result.unsettled.append(word)
            line.is_count_exact = False
            return None
        if (not option or option.least) and len(name) > 3 and f"-{name}" in line.usage.by_name:
            return _wrong_dash(line, word, 1, f"-{name}", f"`{name}` needs two dashes")
        short = word._replace(text=f"-{letter}", known=2)
        if not option:
            return _unknown(line, short, word, has_value=at + 1 < len(word.text))
        letters.append((short, option))
        if option.most or option.is_vague:
            break
    line.result.options += [Passed(*each) for each in letters[:-1]]
    rest = len(letters) + 1 + word.text.startswith("=", len(letters) + 1)
    return _take(line, *letters[-1], word.part(rest) if word.text[rest:] else None)


def read_typeset_dash(line: Cursor, word: ShellWord) -> bool:
    """Reports a word that starts with a typeset dash instead of hyphens. Returns whether it did."""
    dash = TYPESET_DASH.match(word.text)
    if not dash or word.end - word.start != len(word.text) or line.usage is UNPROBED:
        return False
    bare = word.text[dash.end() :].partition("=")[0]
    meant = f"--{bare}" if f"--{bare}" in line.usage.by_name or not _find(line, f"-{bare[0]}") else f"-{bare}"
    _wrong_dash(line, word, dash.end(), meant, f"`{word.text}` starts with a typeset dash, not with hyphens")
    return True


def _wrong_dash(line: Cursor, word: ShellWord, dashes: int, meant: str, message: str) -> None:
    end = dashes + len(meant.lstrip("-"))
    option = _find(line, meant)
    line.fault(MisuseKind.WRONG_DASH, word.part(0, end), message, Replacement(meant, option is not None))
    if option:
        _take(line, word.part(0, end), option, word.part(end + 1) if word.text[end:] else None)
    line.is_count_exact &= option is not None


def _unknown(line: Cursor, name: ShellWord, word: ShellWord, has_value: bool) -> None:
    """Reads an option that the command does not define. The next word may be its value."""
    if line.usage.default_subcommand and not line.result.operands:
        line.words.appendleft(word)
        return line.enter((*line.result.path, line.usage.default_subcommand))
    if line.is_passed_on():
        return line.pass_on(word)
    line.result.options.append(Passed(name, None))
    if line.usage.subcommands and not line.usage.habits.is_strict and not line.result.operands:
        line.early.append(name)
    else:
        check_name(line, name)
    if not has_value:
        _maybe_value(line)
    return None


def check_name(line: Cursor, word: ShellWord) -> None:
    """Judges an option's name, whatever its values."""
    name = word.text
    if _find(line, name) or (name[1] != "-" and len(name) > 2 and _find(line, name[:2])):
        return
    parents = [parent for parent in line.parents if parent.has_more_inherited]
    if not word.is_literal or any(lookups.may_be_hidden(name, usage) for usage in (line.usage, *parents)):
        line.result.unsettled += [] if name in lookups.EVERY_TOOL_HAS else [word]
        return
    path, owners = line.result.path, [path for path, usage in line.usages.items() if name in usage.by_name]
    kind = MisuseKind.MISPLACED_OPTION
    message = f"{line.title} has no option `{name}`"
    if above := [owner for owner in owners if owner == path[: len(owner)]]:
        message += f"; put it before `{path[len(above[-1])]}`"
    elif below := [owner for owner in owners if path == owner[: len(path)]]:
        message += f"; it belongs after a subcommand, as in {line.title_of(below[0])}"
    elif owners and len(name) > 2:
        message += f"; {line.title_of(owners[0])} has"
    else:
        kind = MisuseKind.UNKNOWN_OPTION
    line.fault(kind, word, message, None if owners else nearest(name, line.usage.by_name))


def _is_a_value(line: Cursor, word: ShellWord) -> bool:
    """Whether the word can be taken as the value of an option that does not need one."""
    return not word.text.startswith("-") and word.text not in line.usage.subcommands


def _maybe_value(line: Cursor) -> tuple[ShellWord, ...]:
    if not (line.words and _is_a_value(line, line.words[0])):
        return ()
    line.is_count_exact = False
    return (line.words.popleft(),)


def _take(line: Cursor, word: ShellWord, option: Option, joined: ShellWord | None) -> None:
    """Reads the option's values."""
    values = [joined] if joined else []
    if option.is_vague:
        values = values or list(_maybe_value(line))
    elif joined and not option.most:
        if joined.is_literal and (line.usage.habits.is_strict or not TRUTH.fullmatch(joined.text)):
            line.fault(MisuseKind.VALUE_FOR_SWITCH, word, f"`{word.text}` takes no value")
    elif not option.most:
        if line.words and not line.usage.habits.is_strict and line.words[0].text in ("true", "false"):
            values.append(line.words.popleft())
    elif option.most == MANY and line.words and ANOTHER_COMMAND.search(option.value_name):
        values += line.words
        line.words.clear()
    elif not option.is_attached:
        _values(line, word, option, values)
    line.result.options.append(Passed(word, option, tuple(values)))
    if values and (option.least or (joined and word.text.startswith("--"))):
        line.check_choice(values[0], option.choices, f"`{word.text}`")


def _values(line: Cursor, word: ShellWord, option: Option, values: list[ShellWord]) -> None:
    most = option.least if values and option.least else option.most
    while line.words and len(values) < most:
        text = line.words[0].text
        is_an_option = text.partition("=")[0] in line.usage.by_name and not NUMBER.fullmatch(text)
        is_bare = line.words[0].end - line.words[0].start == len(text)
        if len(values) >= option.least and not _is_a_value(line, line.words[0]):
            break
        if is_an_option and is_bare and not MAY_START_WITH_A_DASH.search(option.value_name):
            break
        line.is_count_exact &= len(values) < option.least
        values.append(line.words.popleft())
    is_filled_in = "xargs" in line.command.launchers or not all(value.is_literal for value in values)
    if len(values) < option.least and not is_filled_in:
        needs = "a value" if option.least == 1 else f"{option.least} values"
        line.fault(MisuseKind.MISSING_VALUE, word, f"`{word.text}` needs {needs}: {option.value_name}")


def check_exclusive(line: Cursor) -> None:
    for group in line.usage.exclusive if len(line.result.options) > 1 else ():
        members = {line.usage.by_name.get(name) for name in group} - {None}
        given = list({each.option: each.word for each in line.result.options if each.option in members}.values())
        if len(given) > 1:
            message = f"`{given[1].text}` cannot be given with `{given[0].text}`"
            line.fault(MisuseKind.EXCLUSIVE_OPTIONS, given[1], message)
