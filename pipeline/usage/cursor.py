"""How far the matcher has read in a command line, and what it has made of the words so far."""

import re
from collections import deque
from dataclasses import dataclass, field
from typing import NamedTuple

from pipeline.patterns import regex
from pipeline.usage import grammar
from pipeline.usage.grammar import CommandPath, Operand, Option, Usage, Usages
from pipeline.usage.misuse import Misuse, MisuseKind, Replacement, nearest
from pipeline.usage.shell import Invocation, ShellWord

STAND_IN = regex(r"[A-Z][A-Z\d_-]*|(?:your|my|some)[-_].*|.*[*?{%].*")  # a placeholder: FORMAT, *.txt, {name}
# A value or an operand that starts another command line, whose options are not ours: COMMAND, [ARGS]...
ANOTHER_COMMAND = regex(r"(?<![a-z])(?:cmd|command|arg|argument|param|script|program|executable)s?(?![a-z])", re.I)
UNPROBED = Usage(has_more_options=True, has_more_subcommands=True)


class Passed(NamedTuple):
    """An option as the line gives it."""

    word: ShellWord
    option: Option | None  # None if no help defines it
    values: tuple[ShellWord, ...] = ()


class NameUsed(NamedTuple):
    """An option, or a word in a subcommand's place, of a command whose help was read."""

    in_full: str  # "kiln fire --cone"
    word: ShellWord
    path: CommandPath
    is_known: bool


@dataclass
class Match:
    path: CommandPath = ()  # the subcommands, with aliases resolved
    steps: list[ShellWord] = field(default_factory=list)  # the words that name them
    options: list[Passed] = field(default_factory=list)
    operands: list[ShellWord] = field(default_factory=list)
    foreign: list[ShellWord] = field(default_factory=list)  # words after "--", or for a program that this one starts
    names: list[NameUsed] = field(default_factory=list)
    misuses: list[Misuse] = field(default_factory=list)
    unsettled: list[ShellWord] = field(default_factory=list)  # words that help neither backs nor rules out
    to_probe: list[CommandPath] = field(default_factory=list)  # listed subcommands whose help would settle more


class Cursor:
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

    def title(self, path: CommandPath | None = None) -> str:
        """A command for a message; by default, the one that has been reached."""
        return f"`{' '.join((self.command.program, *(self.result.path if path is None else path)))}`"

    def fault(self, kind: MisuseKind, word: ShellWord, message: str, replacement: Replacement | None = None) -> None:
        if word.end - word.start - len(word.text) not in (0, len('""')):  # an edit would take more than the word
            replacement = None
        self.result.misuses.append(Misuse(kind, word, message, self.result.path, replacement))

    def note(self, word: ShellWord, found: object) -> None:
        if self.usage is not UNPROBED and word.is_literal:
            in_full = " ".join((self.command.program, *self.result.path, word.text))
            self.result.names.append(NameUsed(in_full, word, self.result.path, bool(found)))

    def give_up(self, *words: ShellWord) -> None:
        """Mark these words and the rest of the line as unsettled, and stop reading."""
        self.result.unsettled += [*self.early, *words, *self.words]
        self.stop()

    def pass_on(self, *words: ShellWord) -> None:
        """Mark these words and the rest of the line as meant for another program."""
        self.result.foreign += [*words, *self.words]
        self.words.clear()

    def stop(self) -> None:
        self.words.clear()
        self.early.clear()
        self.usage = UNPROBED

    def enter(self, path: CommandPath) -> None:
        self.parents.append(self.usage)
        self.result.path, self.is_count_exact = path, True
        self.usage = grammar.usage_at(self.usages, path) or UNPROBED
        if path not in self.usages:
            self.result.to_probe.append(path)

    def check_choice(self, value: ShellWord, choices: tuple[str, ...], owner: str) -> None:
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
        self.fault(MisuseKind.BAD_CHOICE, value, message, nearest(value.text, choices))

    def operand_at(self, position: int) -> Operand | None:
        """The operand that the word at `position` surely fills, if the command has one form."""
        form = self.usage.forms[0] if len(self.usage.forms) == 1 else ()
        if position >= len(form) or not all(each.is_required and not each.repeats for each in form[:position]):
            return None
        return form[position] if form[position].is_required or position + 1 == len(form) else None

    def may_start_another(self, position: int) -> bool:
        return any(ANOTHER_COMMAND.search(each.name) for form in self.usage.forms for each in form[: position + 1])

    def is_passed_on(self) -> bool:
        """Whether the words from here on may be meant for a program that this one starts."""
        count = len(self.result.operands) + (not self.is_count_exact)
        runs_a_task = any("task" in each.name.lower() for form in self.usage.forms for each in form[:count])
        return count > 0 and (runs_a_task or self.may_start_another(count))
