"""A command line against the usages of its program. Where help cannot settle a word, the word is not wrong."""

import re
from collections import deque
from dataclasses import dataclass, field
from typing import NamedTuple

from pipeline.usage import lookups
from pipeline.usage.grammar import MANY, CommandPath, Operand, Option, Usage, Usages
from pipeline.usage.misuse import Misuse, MisuseKind, Replacement, nearest
from pipeline.usage.shell import Invocation, ShellWord

OPTION = re.compile(r"--?(?:[A-Za-z?#@]|\d+[A-Za-z-]*$)")  # -v, --out, -1; not "-", "-1.5" or "---"
TYPESET_DASH = re.compile(r"-?[‐‑‒–—―−][-‐‑‒–—―−]?(?=[A-Za-z])")  # what an editor makes of "--"
NUMBER = re.compile(r"[-+]?\d+")
TRUTH = re.compile(r"true|false|t|f|\d+", re.IGNORECASE)  # what lenient parsers let a switch be set to
STAND_IN = re.compile(r"[A-Z][A-Z\d_-]*|(?:your|my|some)[-_].*|.*[*?].*")  # a placeholder without brackets: FORMAT
COULD_BE_A_SUBCOMMAND = re.compile(r"[a-z][a-z\d:-]*")
# A value or an operand that starts another command line, whose options are not ours: COMMAND, [ARGS]...
ANOTHER_COMMAND = re.compile(r"(?<![a-z])(?:cmd|command|arg|argument|param|script|program|executable)s?(?![a-z])", re.I)
MAY_START_WITH_A_DASH = re.compile(r"arg|opt|flag|pattern|regex|expr|cmd|command", re.IGNORECASE)  # names of values
MOST_MISUSES = 10  # in one command; the rest of it is not read
UNPROBED = Usage(has_more_options=True, has_more_subcommands=True)


class Passed(NamedTuple):
    """An option as the line gives it."""

    word: ShellWord
    option: Option | None  # None if no help defines it
    values: tuple[ShellWord, ...] = ()


@dataclass
class Match:
    path: CommandPath = ()  # the subcommands, with aliases resolved
    options: list[Passed] = field(default_factory=list)
    operands: list[ShellWord] = field(default_factory=list)
    misuses: list[Misuse] = field(default_factory=list)
    unsettled: list[ShellWord] = field(default_factory=list)  # words that help neither backs nor rules out
    to_probe: list[CommandPath] = field(default_factory=list)  # listed subcommands whose help would settle more


def match(command: Invocation, usages: Usages) -> Match:
    """Reads the command's words as its own parser would."""
    return _Walk(command, usages).run()


def newly_wrong(command: Invocation, then: Usages, now: Usages) -> list[Misuse]:
    """The misuses that the command has under `now` and had not under `then`, options that became required too."""
    old, new = match(command, then), match(command, now)
    had = {(misuse.kind, misuse.word) for misuse in old.misuses}
    misuses = [misuse for misuse in new.misuses if (misuse.kind, misuse.word) not in had]
    was, usage = lookups.usage_at(then, old.path), lookups.usage_at(now, new.path)
    given = {name for passed in new.options for name in (passed.option.names if passed.option else [passed.word.text])}
    may_hold_options = any(word.text[:1] in "[.…$" or "option" in word.text.lower() for word in new.operands)
    if not was or not usage or may_hold_options or new.unsettled or given & lookups.EVERY_TOOL_HAS:
        return misuses
    excused = given | {name for option in was.options if option.is_required for name in option.names}
    last = command.arguments[-1] if command.arguments else command.name
    for option in usage.options:
        if option.is_required and excused.isdisjoint(option.names):
            message = f"`{' '.join((command.program, *new.path))}` now requires `{option.name}`"
            misuses.append(Misuse(MisuseKind.NOW_REQUIRED, last, message, usage.lines[0] if usage.lines else ""))
    return misuses


class _Walk:
    def __init__(self, command: Invocation, usages: Usages) -> None:
        self.command, self.usages = command, usages
        self.words = deque(command.arguments)
        self.result = Match()
        self.usage = usages.get((), UNPROBED)
        self.parents: list[Usage] = []
        self.early: list[ShellWord] = []  # options before a subcommand, to be looked up once that is known
        self.counted = 0  # operands that are surely operands
        self.is_count_exact = True
        self.by_default: ShellWord | None = None  # the word that was taken for the default subcommand's operand

    def run(self) -> Match:
        while self.words and len(self.result.misuses) < MOST_MISUSES:
            word = self.words.popleft()
            if word.text == "--":
                self.result.operands += self.words
                break
            if OPTION.match(word.text[: word.known]):
                self._option(word)
            elif not self._has_typeset_dash(word):
                self._operand(word)
        for word in (*self.early, *self.command.offered[:MOST_MISUSES]):
            self._name_alone(word)
        self._exclusive()
        return self.result

    @property
    def _title(self) -> str:
        return self._title_of(self.result.path)

    def _title_of(self, path: CommandPath) -> str:
        return f"`{' '.join((self.command.program, *path))}`"

    def _fault(self, kind: MisuseKind, word: ShellWord, message: str, replacement: Replacement | None = None) -> None:
        if replacement and word.end - word.start != len(word.text):  # quotes blur where the edit would go
            replacement = replacement._replace(is_sure=False)
        line = self.usage.lines[0] if self.usage.lines else ""
        self.result.misuses.append(Misuse(kind, word, message, line, replacement))

    def _give_up(self, *words: ShellWord) -> None:
        """Nothing from here on can be judged."""
        self.result.unsettled += [*self.early, *words, *self.words]
        self._stop()

    def _stop(self) -> None:
        self.words.clear()
        self.early.clear()
        self.usage = UNPROBED

    # Options

    def _find(self, name: str) -> Option | None:
        if option := lookups.option_named(name, self.usage):
            return option
        for parent in reversed(self.parents):
            option = lookups.option_named(name, parent)
            if option and (option.is_inherited or not self.usage.habits.is_strict):
                return option
        return None

    def _option(self, word: ShellWord) -> None:
        name, equals, _ = word.text.partition("=")
        if option := self._find(name):
            self._take(word.part(0, len(name)), option, word.part(len(name) + 1) if equals else None)
        elif name.startswith("--") or self.usage.habits.ignores_dash_count or name in self.usage.mentioned:
            self._unknown(word.part(0, len(name)), word, has_value=bool(equals))
        else:
            self._joined_shorts(word)

    def _joined_shorts(self, word: ShellWord) -> None:
        """ "-xzvf", "-j4", "-ofile"."""
        name = word.text.partition("=")[0]
        letters = []
        for at, letter in enumerate(word.text[1 : word.known], 1):
            option = self._find(f"-{letter}")
            if not option and (letter.isdigit() or letter == "="):  # "head -20"
                return self._unsure(word)
            if (not option or option.least) and len(name) > 3 and f"-{name}" in self.usage.by_name:
                return self._wrong_dash(word, 1, f"-{name}", f"`{name}` needs two dashes")
            if not option:
                short = word._replace(text=f"-{letter}", known=2)
                return self._unknown(short, word, has_value=at + 1 < len(word.text))
            letters.append((word._replace(text=f"-{letter}", known=2), option))
            if option.most or option.is_vague:
                break
        self.result.options += [Passed(*each) for each in letters[:-1]]
        rest = len(letters) + 1 + word.text.startswith("=", len(letters) + 1)
        return self._take(*letters[-1], word.part(rest) if word.text[rest:] else None)

    def _has_typeset_dash(self, word: ShellWord) -> bool:
        dash = TYPESET_DASH.match(word.text)
        if not dash or word.end - word.start != len(word.text) or self.usage is UNPROBED:
            return False
        bare = word.text[dash.end() :].partition("=")[0]
        meant = f"--{bare}" if f"--{bare}" in self.usage.by_name or not self._find(f"-{bare[0]}") else f"-{bare}"
        self._wrong_dash(word, dash.end(), meant, f"`{word.text}` starts with a typeset dash, not with hyphens")
        return True

    def _wrong_dash(self, word: ShellWord, dashes: int, meant: str, message: str) -> None:
        end = dashes + len(meant.lstrip("-"))
        option = self._find(meant)
        self._fault(MisuseKind.WRONG_DASH, word.part(0, end), message, Replacement(meant, option is not None))
        if option:
            self._take(word.part(0, end), option, word.part(end + 1) if word.text[end:] else None)
        self.is_count_exact &= option is not None

    def _unsure(self, word: ShellWord) -> None:
        self.result.unsettled.append(word)
        self.is_count_exact = False

    def _unknown(self, name: ShellWord, word: ShellWord, has_value: bool) -> None:
        """An option that the command does not define. The next word may be its value."""
        if self.usage.default_subcommand and not self.result.operands:
            self.words.appendleft(word)
            return self._enter((*self.result.path, self.usage.default_subcommand))
        if self._is_passed_on():
            return self._give_up(word)
        self.result.options.append(Passed(name, None))
        if self.usage.subcommands and not self.usage.habits.is_strict and not self.result.operands:
            self.early.append(name)
        else:
            self._name_alone(name)
        if not has_value:
            self._maybe_value()
        return None

    def _name_alone(self, word: ShellWord) -> None:
        """Judges an option's name, whatever its values."""
        name = word.text
        if self._find(name) or (name[1] != "-" and len(name) > 2 and self._find(name[:2])):
            return
        parents = [parent for parent in self.parents if parent.has_more_inherited]
        if not word.is_literal or any(lookups.may_be_hidden(name, usage) for usage in (self.usage, *parents)):
            self.result.unsettled += [] if name in lookups.EVERY_TOOL_HAS else [word]
            return
        path, owners = self.result.path, lookups.owners_of(name, self.usages)
        kind = MisuseKind.MISPLACED_OPTION
        message = f"{self._title} has no option `{name}`"
        if above := [owner for owner in owners if owner == path[: len(owner)]]:
            message += f"; put it before `{path[len(above[-1])]}`"
        elif below := [owner for owner in owners if path == owner[: len(path)]]:
            message += f"; it belongs after a subcommand, as in {self._title_of(below[0])}"
        elif owners and len(name) > 2:
            message += f"; {self._title_of(owners[0])} has"
        else:
            kind = MisuseKind.UNKNOWN_OPTION
        self._fault(kind, word, message, None if owners else nearest(name, self.usage.by_name))

    def _is_a_value(self, word: ShellWord) -> bool:
        """For an option that can do without it."""
        return not word.text.startswith("-") and word.text not in self.usage.subcommands

    def _maybe_value(self) -> tuple[ShellWord, ...]:
        if not (self.words and self._is_a_value(self.words[0])):
            return ()
        self.is_count_exact = False
        return (self.words.popleft(),)

    def _take(self, word: ShellWord, option: Option, joined: ShellWord | None) -> None:
        """Reads the option's values."""
        values = [joined] if joined else []
        if option.is_vague:
            values = values or list(self._maybe_value())
        elif joined and not option.most:
            if joined.is_literal and (self.usage.habits.is_strict or not TRUTH.fullmatch(joined.text)):
                self._fault(MisuseKind.VALUE_FOR_SWITCH, word, f"`{word.text}` takes no value")
        elif not option.most:
            if self.words and not self.usage.habits.is_strict and self.words[0].text in ("true", "false"):
                values.append(self.words.popleft())
        elif option.most == MANY and self.words and ANOTHER_COMMAND.search(option.value_name):
            values += self.words
            self.words.clear()
        elif not option.is_attached:
            self._values(word, option, values)
        self.result.options.append(Passed(word, option, tuple(values)))
        if values and (option.least or (joined and word.text.startswith("--"))):
            self._choice(values[0], option.choices, f"`{word.text}`")

    def _values(self, word: ShellWord, option: Option, values: list[ShellWord]) -> None:
        most = option.least if values and option.least else option.most
        while self.words and len(values) < most:
            text = self.words[0].text
            is_an_option = text.partition("=")[0] in self.usage.by_name and not NUMBER.fullmatch(text)
            is_bare = self.words[0].end - self.words[0].start == len(text)
            if len(values) >= option.least and not self._is_a_value(self.words[0]):
                break
            if is_an_option and is_bare and not MAY_START_WITH_A_DASH.search(option.value_name):
                break
            self.is_count_exact &= len(values) < option.least
            values.append(self.words.popleft())
        is_filled_in = "xargs" in self.command.launchers or not all(value.is_literal for value in values)
        if len(values) < option.least and not is_filled_in:
            needs = "a value" if option.least == 1 else f"{option.least} values"
            self._fault(MisuseKind.MISSING_VALUE, word, f"`{word.text}` needs {needs}: {option.value_name}")

    def _choice(self, value: ShellWord, choices: tuple[str, ...], owner: str) -> None:
        if not choices or not value.is_literal or STAND_IN.fullmatch(value.text):
            return
        allowed = {re.sub(r"[._]", mark, choice.lower()) for choice in choices for mark in (r"\g<0>", "-")}
        parts = re.split(r"[,+ ]", re.split(r"[=:]", value.text.lower())[0])
        may_be_cut = self.usage.habits.abbreviates and not self.usage.habits.is_strict
        if value.text.lower() in allowed or all(
            part in allowed or not part or (may_be_cut and any(c.startswith(part) for c in allowed)) for part in parts
        ):
            return
        message = f"`{value.text}` is no choice for {owner}; choose from {', '.join(choices)}"
        self._fault(MisuseKind.BAD_CHOICE, value, message, nearest(value.text, choices))

    def _exclusive(self) -> None:
        for group in self.usage.exclusive if len(self.result.options) > 1 else ():
            members = {self.usage.by_name.get(name) for name in group} - {None}
            given = list({each.option: each.word for each in self.result.options if each.option in members}.values())
            if len(given) > 1:
                message = f"`{given[1].text}` cannot be given with `{given[0].text}`"
                self._fault(MisuseKind.EXCLUSIVE_OPTIONS, given[1], message)

    # Subcommands and operands

    def _enter(self, path: CommandPath, is_listed: bool = True) -> None:
        self.parents.append(self.usage)
        self.result.path, self.is_count_exact = path, True
        self.usage = lookups.usage_at(self.usages, path) or UNPROBED
        if path not in self.usages and is_listed:
            self.result.to_probe.append(path)

    def _operand(self, word: ShellWord) -> None:
        if not self.result.operands and (self.usage.subcommands or self.usage is UNPROBED) and self._subcommand(word):
            return
        position = len(self.result.operands)
        self.result.operands.append(word)
        if self.usage is UNPROBED:
            self.result.unsettled += [word] if word.is_literal else []
            return
        if self._is_passed_on() and self._operand_at(position, ANOTHER_COMMAND):
            self.result.operands += self.words
            self.words.clear()
            return
        self.counted += word.is_literal and not word.text.startswith("-")
        self.is_count_exact &= word.is_literal
        if self.counted > self.usage.most_operands and self.usage.habits.counts_operands and not self.usage.subcommands:
            self._extra(word)
        elif self.is_count_exact and len(self.usage.forms) == 1 and (operand := self._operand_at(position)):
            self._choice(word, operand.choices, self._title)

    def _operand_at(self, position: int, named: re.Pattern[str] | None = None) -> Operand | None:
        """The operand that the word at `position` surely fills, or with `named` one so named that it may fill."""
        for form in self.usage.forms:
            if named and (found := [operand for operand in form[: position + 1] if named.search(operand.name)]):
                return found[0]
            if not named and position < len(form) and all(o.is_required and not o.repeats for o in form[:position]):
                is_skippable = not form[position].is_required and position + 1 < len(form)
                return None if is_skippable else form[position]
        return None

    def _is_passed_on(self) -> bool:
        """The words from here on may be meant for a program that this one starts."""
        count = len(self.result.operands) + (not self.is_count_exact)
        return bool(count and self._operand_at(count, ANOTHER_COMMAND))

    def _extra(self, word: ShellWord) -> None:
        if (first := self.by_default) and COULD_BE_A_SUBCOMMAND.fullmatch(first.text):
            self.result.path, self.usage = self.result.path[:-1], self.parents.pop()
            self._unlisted(first)
        elif self.counted == self.usage.most_operands + 1 and word.is_literal and not STAND_IN.fullmatch(word.text):
            most = self.usage.most_operands
            takes = {0: "no operand", 1: "one operand"}.get(most, f"{most} operands")
            self._fault(MisuseKind.EXTRA_OPERAND, word, f"unexpected `{word.text}`: {self._title} takes {takes}")

    def _subcommand(self, word: ShellWord) -> bool:
        """Reads the word as a subcommand. False if it is an operand."""
        path, usage = self.result.path, self.usage
        if word.is_literal and (found := lookups.subcommand_named(word.text, path, self.usages)):
            self._enter(found)
        elif not word.is_literal and usage.forms and usage.most_operands and not ANOTHER_COMMAND.search(word.text):
            return False
        elif not word.is_literal or STAND_IN.fullmatch(word.text) or word.text == "help":
            self.result.operands += [word, *self.words]
            self._stop()
        elif ":" in word.text and self._topic(word):
            return True
        elif usage is UNPROBED:
            return False
        elif usage.default_subcommand:
            self.by_default = word
            self.words.appendleft(word)
            self._enter((*path, usage.default_subcommand))
        elif usage.most_operands and usage.forms and not usage.has_more_subcommands:
            return False
        else:
            self._unlisted(word)
        return True

    def _topic(self, word: ShellWord) -> bool:
        """Judges an unlisted "shelves:add" by the help of "shelves". False if that is no topic."""
        path, name = self.result.path, word.text.rpartition(":")[0]
        if (topic := lookups.usage_at(self.usages, (*path, name))) and topic.subcommands:
            self.usage = topic
            self._unlisted(word)
            return True
        if (first := word.text.partition(":")[0]) in self.usage.subcommands:
            listed = self.usages.get((*path, first), UNPROBED).subcommands
            wanted = (*path, name if name in listed else first)
            self.result.to_probe += [] if wanted in self.usages else [wanted]
            self._give_up(word)
            return True
        return False

    def _may_be_unlisted(self, word: ShellWord) -> bool:
        path, usage = self.result.path, self.usage
        candidates = [(*path, name) for name in lookups.may_be_alias_of(word.text, usage)]
        unprobed = [candidate for candidate in candidates if candidate not in self.usages]
        self.result.to_probe += unprobed
        is_short = bool(candidates) and (len(word.text) <= lookups.SHORT_ALIAS or usage.habits.is_strict)
        is_odd = not COULD_BE_A_SUBCOMMAND.fullmatch(word.text) and not usage.habits.is_strict
        return bool(unprobed) or is_short or is_odd or usage.has_more_subcommands or word.text in usage.mentioned

    def _unlisted(self, word: ShellWord) -> None:
        if self._may_be_unlisted(word):
            self._give_up(word)
            return
        message = f"{self._title} has no subcommand `{word.text}`"
        if owners := [path for path, usage in self.usages.items() if word.text in usage.subcommands]:
            self._fault(MisuseKind.MISPLACED_SUBCOMMAND, word, f"{message}; {self._title_of(owners[0])} has")
        else:
            self._fault(MisuseKind.UNKNOWN_SUBCOMMAND, word, message, nearest(word.text, self.usage.subcommands))
        self._stop()
