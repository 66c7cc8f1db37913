"""A command line against the usages of its program. Where help cannot settle a word, the word is not wrong."""

import re
from itertools import takewhile

from pipeline.patterns import regex
from pipeline.usage import grammar
from pipeline.usage.cursor import ANOTHER_COMMAND, STAND_IN, UNPROBED, Cursor, Match, Passed
from pipeline.usage.grammar import EVERY_TOOL_HAS, MANY, SHORT_ALIAS, Option, Usages
from pipeline.usage.misuse import MisuseKind, Replacement, nearest
from pipeline.usage.shell import Invocation, ShellWord
from pipeline.usage.synopsis import ANY_OPTIONS

OPTION = regex(r"--?(?:[A-Za-z?#@]|\d+[A-Za-z-]*$)")  # -v, --out, -1; not "-", "-1.5" or "---"
MOST_MISUSES = 10  # in one command; the rest of it is not read
COULD_BE_A_SUBCOMMAND = regex(r"[a-z][a-z\d:-]*")  # "fire", "shelves:add"; not "a.txt"
TYPESET_DASH = regex(r"-?[‐‑‒–—―−][-‐‑‒–—―−]?(?=[A-Za-z])")  # what an editor makes of "--"
NUMBER = regex(r"[-+]?\d+")  # "-1" is a value, even where it is an option too
TRUTH = regex(r"true|false|t|f|\d+", re.IGNORECASE)  # what lenient parsers let a switch be set to
MAY_START_WITH_A_DASH = regex(r"arg|opt|flag|pattern|regex|expr|cmd|command", re.IGNORECASE)  # names of values


def match(command: Invocation, usages: Usages) -> Match:
    """Reads the command's words as its own parser would."""
    line = Cursor(command, usages)
    while line.words and len(line.result.misuses) < MOST_MISUSES:
        word = line.words.popleft()
        if word.text == "--":
            line.pass_on()
        elif OPTION.match(word.text[: word.known]):
            _read_option_word(line, word)
        elif not _read_typeset_dash(line, word):
            _read_operand_word(line, word)
    offered = () if line.is_passed_on() else command.offered[:MOST_MISUSES]
    last = max((step.start for step in line.result.steps), default=0)  # "kiln [--json] fire" may offer a parent's
    own = [w for w in offered if w.start > last or not any(w.text in usage.by_name for usage in line.parents)]
    for word in (*line.early, *own):
        _check_name(line, word)
    for word, option, _ in (*line.result.options, *(Passed(word, None) for word in own)):
        found = option or _find(line, word.text)
        line.note(word, found and ("." not in word.text or word.text in found.names))  # "--env" lists no "--env.mode"
        if "." in word.text[2:]:
            line.note(parent := word.part(0, word.text.index(".", 2)), _find(line, parent.text) or option)
    _check_exclusive(line)
    return line.result


def newly_required(command: Invocation, then: Usages, now: Usages) -> list[Option]:
    """The options that the command leaves out, and must give under `now` but not under `then`."""
    old, new = match(command, then), match(command, now)
    was, usage = grammar.usage_at(then, old.path), grammar.usage_at(now, new.path)
    given = {name for passed in new.options for name in (passed.option.names if passed.option else [passed.word.text])}
    may_hold_options = any(word.text[:1] in "[.…$" or "option" in word.text.lower() for word in new.operands)
    if not was or not usage or may_hold_options or new.unsettled or given & EVERY_TOOL_HAS:
        return []
    excused = given | {name for option in was.options if option.is_required for name in option.names}
    return [option for option in usage.options if option.is_required and excused.isdisjoint(option.names)]


def _read_operand_word(line: Cursor, word: ShellWord) -> None:
    if not line.result.operands and (line.usage.subcommands or line.usage is UNPROBED) and _subcommand(line, word):
        return
    position = len(line.result.operands)
    line.result.operands.append(word)
    if line.usage is UNPROBED:
        line.result.unsettled += [word] if word.is_literal else []
        return
    if line.may_start_another(position):
        line.pass_on()
        return
    line.counted += word.is_literal and not word.text.startswith("-")
    line.is_count_exact &= word.is_literal
    if line.counted > line.usage.most_operands and line.usage.habits.counts_operands and not line.usage.subcommands:
        _extra(line, word)
    elif line.is_count_exact and (operand := line.operand_at(position)):
        line.check_choice(word, operand.choices, line.title())


def _extra(line: Cursor, word: ShellWord) -> None:
    if (first := line.by_default) and COULD_BE_A_SUBCOMMAND.fullmatch(first.text):
        line.result.path, line.usage = line.result.path[:-1], line.parents.pop()
        _unlisted(line, first)
    elif line.counted == line.usage.most_operands + 1 and word.is_literal and not STAND_IN.fullmatch(word.text):
        most = line.usage.most_operands
        takes = {0: "no operand", 1: "one operand"}.get(most, f"{most} operands")
        line.fault(MisuseKind.EXTRA_OPERAND, word, f"unexpected `{word.text}`: {line.title()} takes {takes}")
        line.words.clear()  # they may be that word's own


def _subcommand(line: Cursor, word: ShellWord) -> bool:
    """Reads the word as a subcommand. False if it is an operand."""
    path, usage = line.result.path, line.usage
    is_quoted = word.first_quote is not None and not word.text.startswith("$")
    may_be_any = not is_quoted and (not word.is_literal or STAND_IN.fullmatch(word.text) or word.text == "help")
    found = word.is_literal and grammar.subcommand_named(word.text, path, line.usages)
    if found or COULD_BE_A_SUBCOMMAND.fullmatch(word.text):
        line.note(word, found)
    if found:
        line.result.steps.append(word)
        line.enter(found)
    elif word.text.startswith("[-") or (may_be_any and ANY_OPTIONS.fullmatch(word.text)):  # "kiln [OPTIONS] fire"
        line.is_count_exact = False
    elif not word.is_literal and usage.forms and usage.most_operands and not ANOTHER_COMMAND.search(word.text):
        return False
    elif may_be_any or not (word.is_literal or usage.default_subcommand):
        line.result.operands += [word, *line.words]
        line.stop()
    elif ":" in word.text and _topic(line, word):
        return True
    elif usage is UNPROBED:
        return False
    elif usage.default_subcommand:
        line.by_default = word
        line.words.appendleft(word)
        line.enter((*path, usage.default_subcommand))
    elif usage.most_operands and usage.forms and not usage.has_more_subcommands:
        return False
    else:
        _unlisted(line, word)
    return True


def _topic(line: Cursor, word: ShellWord) -> bool:
    """Judges an unlisted "shelves:add" by the help of "shelves". False if that is no topic."""
    path, first, (name, _, last) = line.result.path, word.text.partition(":")[0], word.text.rpartition(":")
    topic, outer = (grammar.usage_at(line.usages, (*path, each)) or UNPROBED for each in (name, first))
    if not topic.subcommands and first not in line.usage.subcommands:
        return False
    if topic.subcommands and last not in topic.subcommands:  # if it is there, the word may stand for "shelves add"
        line.usage = topic
        _unlisted(line, word)
    else:
        wanted = (*path, name if topic.subcommands or name in outer.subcommands else first)
        line.result.to_probe += [] if wanted in line.usages else [wanted]
        line.give_up(word)
    return True


def _may_be_unlisted(line: Cursor, word: ShellWord) -> bool:
    path, usage = line.result.path, line.usage
    candidates = [(*path, name) for name in grammar.may_be_alias_of(word.text, usage)]
    is_unprobed = any(candidate not in line.usages for candidate in candidates)
    is_short = bool(candidates) and (len(word.text) <= SHORT_ALIAS or usage.habits.is_strict)
    is_odd = not COULD_BE_A_SUBCOMMAND.fullmatch(word.text) and not usage.habits.is_strict
    is_odd |= word.text.partition("/")[0] in usage.subcommands  # "add/remove"
    return is_unprobed or is_short or is_odd or usage.has_more_subcommands or word.text in usage.mentioned


def _unlisted(line: Cursor, word: ShellWord) -> None:
    if _may_be_unlisted(line, word):
        line.give_up(word)
        return
    message = f"{line.title()} has no subcommand `{word.text}`"
    if owners := [path for path, usage in line.usages.items() if word.text in usage.subcommands]:
        line.fault(MisuseKind.MISPLACED_SUBCOMMAND, word, f"{message}; {line.title(owners[0])} has")
    else:
        line.fault(MisuseKind.UNKNOWN_SUBCOMMAND, word, message, nearest(word.text, line.usage.subcommands))
    line.stop()


def _read_option_word(line: Cursor, word: ShellWord) -> None:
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
    for usage in (line.usage, *reversed(line.parents)):
        option = grammar.option_named(name, usage)
        if option and (usage is line.usage or option.is_inherited or not line.usage.habits.is_strict):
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


def _read_typeset_dash(line: Cursor, word: ShellWord) -> bool:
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
        _check_name(line, name)
    if not has_value:
        _maybe_value(line)
    return None


def _check_name(line: Cursor, word: ShellWord) -> None:
    """Judges an option's name, whatever its values."""
    name = word.text
    if _find(line, name) or (name[1] != "-" and len(name) > 2 and _find(line, name[:2])):
        return
    parents = [parent for parent in line.parents if parent.has_more_inherited]
    if not word.is_literal or any(grammar.may_be_hidden(name, usage) for usage in (line.usage, *parents)):
        line.result.unsettled += [] if name in EVERY_TOOL_HAS else [word]
        return
    path, owners = line.result.path, [path for path, usage in line.usages.items() if name in usage.by_name]
    kind = MisuseKind.MISPLACED_OPTION
    message = f"{line.title()} has no option `{name}`"
    if above := [owner for owner in owners if owner == path[: len(owner)]]:
        message += f"; put it before `{path[len(above[-1])]}`"
    elif below := [owner for owner in owners if path == owner[: len(path)]]:
        message += f"; it belongs after a subcommand, as in {line.title(below[0])}"
    elif owners and len(name) > 2:
        message += f"; {line.title(owners[0])} has"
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


def _check_exclusive(line: Cursor) -> None:
    for group in line.usage.exclusive if len(line.result.options) > 1 else ():
        members = {line.usage.by_name.get(name) for name in group} - {None}
        given = list({each.option: each.word for each in line.result.options if each.option in members}.values())
        if len(given) > 1:
            message = f"`{given[1].text}` cannot be given with `{given[0].text}`"
            line.fault(MisuseKind.EXCLUSIVE_OPTIONS, given[1], message)
