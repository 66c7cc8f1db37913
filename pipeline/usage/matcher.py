"""A command line against the usages of its program. Where help cannot settle a word, the word is not wrong."""

import re

from pipeline.usage import lookups
from pipeline.usage.cursor import Cursor, Match
from pipeline.usage.grammar import Option, Usages
from pipeline.usage.operand_words import read_operand_word
from pipeline.usage.option_words import check_exclusive, check_name, read_option_word, read_typeset_dash
from pipeline.usage.shell import Invocation

OPTION = re.compile(r"--?(?:[A-Za-z?#@]|\d+[A-Za-z-]*$)")  # -v, --out, -1; not "-", "-1.5" or "---"
MOST_MISUSES = 10  # in one command; the rest of it is not read


def match(command: Invocation, usages: Usages) -> Match:
    """Reads the command's words as its own parser would."""
    line = Cursor(command, usages)
    while line.words and len(line.result.misuses) < MOST_MISUSES:
        word = line.words.popleft()
        if word.text == "--":
            line.pass_on()
        elif OPTION.match(word.text[: word.known]):
            read_option_word(line, word)
        elif not read_typeset_dash(line, word):
            read_operand_word(line, word)
    offered = () if line.is_passed_on() else command.offered[:MOST_MISUSES]
    for word in (*line.early, *offered):
        check_name(line, word)
    check_exclusive(line)
    return line.result


def newly_required(command: Invocation, then: Usages, now: Usages) -> list[Option]:
    """The options that the command leaves out, and must give under `now` but not under `then`."""
    old, new = match(command, then), match(command, now)
    was, usage = lookups.usage_at(then, old.path), lookups.usage_at(now, new.path)
    given = {name for passed in new.options for name in (passed.option.names if passed.option else [passed.word.text])}
    may_hold_options = any(word.text[:1] in "[.…$" or "option" in word.text.lower() for word in new.operands)
    if not was or not usage or may_hold_options or new.unsettled or given & lookups.EVERY_TOOL_HAS:
        return []
    excused = given | {name for option in was.options if option.is_required for name in option.names}
    return [option for option in usage.options if option.is_required and excused.isdisjoint(option.names)]
