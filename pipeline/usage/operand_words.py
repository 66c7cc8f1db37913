"""Reads a word of a command line that is no option: a subcommand or an operand."""

import re

from pipeline.usage import lookups
from pipeline.usage.cursor import ANOTHER_COMMAND, STAND_IN, UNPROBED, Cursor
from pipeline.usage.misuse import MisuseKind, nearest
from pipeline.usage.shell import ShellWord

COULD_BE_A_SUBCOMMAND = re.compile(r"[a-z][a-z\d:-]*")  # "fire", "shelves:add"; not "a.txt"


def read_operand_word(line: Cursor, word: ShellWord) -> None:
    if not line.result.operands and (line.usage.subcommands or line.usage is UNPROBED) and _subcommand(line, word):
        return
    position = len(line.result.operands)
    line.result.operands.append(word)
    if line.usage is UNPROBED:
        line.result.unsettled += [word] if word.is_literal else []
        return
    if line.is_passed_on() and line.operand_at(position, ANOTHER_COMMAND):
        line.pass_on()
        return
    line.counted += word.is_literal and not word.text.startswith("-")
    line.is_count_exact &= word.is_literal
    if line.counted > line.usage.most_operands and line.usage.habits.counts_operands and not line.usage.subcommands:
        _extra(line, word)
    elif line.is_count_exact and len(line.usage.forms) == 1 and (operand := line.operand_at(position)):
        line.check_choice(word, operand.choices, line.title)


def _extra(line: Cursor, word: ShellWord) -> None:
    if (first := line.by_default) and COULD_BE_A_SUBCOMMAND.fullmatch(first.text):
        line.result.path, line.usage = line.result.path[:-1], line.parents.pop()
        _unlisted(line, first)
    elif line.counted == line.usage.most_operands + 1 and word.is_literal and not STAND_IN.fullmatch(word.text):
        most = line.usage.most_operands
        takes = {0: "no operand", 1: "one operand"}.get(most, f"{most} operands")
        line.fault(MisuseKind.EXTRA_OPERAND, word, f"unexpected `{word.text}`: {line.title} takes {takes}")


def _subcommand(line: Cursor, word: ShellWord) -> bool:
    """Reads the word as a subcommand. False if it is an operand."""
    path, usage = line.result.path, line.usage
    if word.is_literal and (found := lookups.subcommand_named(word.text, path, line.usages)):
        line.result.steps.append(word)
        line.enter(found)
    elif not word.is_literal and usage.forms and usage.most_operands and not ANOTHER_COMMAND.search(word.text):
        return False
    elif not word.is_literal or STAND_IN.fullmatch(word.text) or word.text == "help":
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
    path, name = line.result.path, word.text.rpartition(":")[0]
    topic = lookups.usage_at(line.usages, (*path, name))
    if topic and word.text.rpartition(":")[2] in topic.subcommands:  # "shelves:add" may stand for "shelves add"
        line.give_up(word)
        return True
    if topic and topic.subcommands:
        line.usage = topic
        _unlisted(line, word)
        return True
    if (first := word.text.partition(":")[0]) in line.usage.subcommands:
        listed = (lookups.usage_at(line.usages, (*path, first)) or UNPROBED).subcommands
        wanted = (*path, name if name in listed else first)
        line.result.to_probe += [] if wanted in line.usages else [wanted]
        line.give_up(word)
        return True
    return False


def _may_be_unlisted(line: Cursor, word: ShellWord) -> bool:
    path, usage = line.result.path, line.usage
    candidates = [(*path, name) for name in lookups.may_be_alias_of(word.text, usage)]
    is_unprobed = any(candidate not in line.usages for candidate in candidates)
    is_short = bool(candidates) and (len(word.text) <= lookups.SHORT_ALIAS or usage.habits.is_strict)
    is_odd = not COULD_BE_A_SUBCOMMAND.fullmatch(word.text) and not usage.habits.is_strict
    return is_unprobed or is_short or is_odd or usage.has_more_subcommands or word.text in usage.mentioned


def _unlisted(line: Cursor, word: ShellWord) -> None:
    if _may_be_unlisted(line, word):
        line.give_up(word)
        return
    message = f"{line.title} has no subcommand `{word.text}`"
    if owners := [path for path, usage in line.usages.items() if word.text in usage.subcommands]:
        line.fault(MisuseKind.MISPLACED_SUBCOMMAND, word, f"{message}; {line.title_of(owners[0])} has")
    else:
        line.fault(MisuseKind.UNKNOWN_SUBCOMMAND, word, message, nearest(word.text, line.usage.subcommands))
    line.stop()
