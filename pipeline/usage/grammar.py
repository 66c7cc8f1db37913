"""What one command accepts, as its help tells it, and which of its options or subcommands a written word stands for."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

MANY = 1_000_000  # as many as are given: "FILE..."

CommandPath = tuple[str, ...]  # the words after the program: ("log", "list"); () is the program itself
EVERY_TOOL_HAS = frozenset({"--help", "-h", "--version"})  # and help often leaves them out
# Names that tools take for one another without listing them
SYNONYMS = [
    frozenset(group.split())
    for group in ("remove rm delete del uninstall", "create new", "list ls", "install add", "update upgrade")
]
SHORT_ALIAS = 3  # letters; so short a word may be an alias that no help shows: "co", "rm"


@dataclass(frozen=True)
class Option:
    names: tuple[str, ...]  # ("-o", "--out")
    least: int = 0  # values that it needs
    most: int = 0  # values that it takes
    value_name: str = ""  # "<FILE>"
    choices: tuple[str, ...] = ()
    is_attached: bool = False  # a value must be joined to the name: "--color[=WHEN]"
    is_vague: bool = False  # help does not show whether it takes a value
    is_required: bool = False
    is_inherited: bool = False  # listed as global: it may stand anywhere in the line

    @property
    def name(self) -> str:
        return max(self.names, key=len)


@dataclass(frozen=True)
class Operand:
    name: str
    is_required: bool = True
    repeats: bool = False
    choices: tuple[str, ...] = ()


@dataclass(frozen=True)
class Habits:
    """How the command's parser behaves, as far as the shape of its help shows."""

    is_strict: bool = False  # it keeps each option to its command, and refuses "--switch=true"
    counts_operands: bool = False  # its usage lines show every operand that it takes
    abbreviates: bool = False  # "--verb" is "--verbose"
    ignores_dash_count: bool = False  # "-json" is "--json"
    shares_options: bool = False  # its subcommands take its options, and do not list them
    lists_every_alias: bool = False  # of its subcommands
    lists_long_aliases: bool = False  # it shows some, so any that it hides are short
    ignores_case: bool = False  # "--dry-run" is "--dryRun"


@dataclass(frozen=True)
class Usage:
    lines: tuple[str, ...] = ()  # the usage lines, each unwrapped
    options: tuple[Option, ...] = ()
    forms: tuple[tuple[Operand, ...], ...] = ()  # the operands of each usage line that takes no subcommand
    exclusive: tuple[tuple[str, ...], ...] = ()  # groups of options, of which a line may give one
    subcommands: Mapping[str, str] = field(default_factory=dict)  # each name and alias, to the name
    default_subcommand: str | None = None
    aliases: tuple[str, ...] = ()  # other names of this very command
    mentioned: frozenset[str] = frozenset()  # options and subcommands that only its prose or examples name
    has_more_options: bool = False  # the help lists none, or admits that it leaves some out
    has_more_inherited: bool = False  # and those may hold for its subcommands too
    has_more_subcommands: bool = False
    habits: Habits = Habits()

    @cached_property
    def by_name(self) -> dict[str, Option]:
        return {name: option for option in self.options for name in option.names}

    @cached_property
    def most_operands(self) -> int:
        counts = (MANY if any(operand.repeats for operand in form) else len(form) for form in self.forms)
        return max(counts, default=0 if self.lines else MANY)


Usages = Mapping[CommandPath, Usage]  # all that is known of one program; a command that was not probed is absent


def usage_at(usages: Usages, path: CommandPath) -> Usage | None:
    """The usage of the command at `path`. None if it was not probed, or only printed the help of a command above it.

    A list of subcommands that it repeats from there is not its own, so the word after it is an operand. If it has no
    list of options but the one that it repeats, its own may all be hidden.
    """
    if not (usage := usages.get(path)):
        return None
    above = [usages[path[:length]] for length in range(len(path)) if path[:length] in usages]
    if any(usage.lines == other.lines and usage.by_name.keys() == other.by_name.keys() for other in above):
        return None
    has_one_list = len({option.is_inherited for option in usage.options}) == 1 and not usage.habits.is_strict
    if has_one_list and any(usage.by_name.keys() == other.by_name.keys() for other in above):
        usage = replace(usage, has_more_options=True)
    is_repeated = usage.subcommands and any(usage.subcommands == other.subcommands for other in above)
    return replace(usage, subcommands={}, default_subcommand=None) if is_repeated else usage


def option_named(name: str, usage: Usage) -> Option | None:
    """The option by any spelling that the command's parser takes."""
    if option := usage.by_name.get(name):
        return option
    habits, bare = usage.habits, name.lstrip("-")
    if habits.ignores_dash_count and (option := usage.by_name.get(f"-{bare}") or usage.by_name.get(f"--{bare}")):
        return option
    if not name.startswith("--"):
        return None
    if habits.abbreviates and (longer := {each for full, each in usage.by_name.items() if full.startswith(name)}):
        return longer.pop() if len(longer) == 1 else Option((name,), is_vague=True)
    if habits.is_strict:
        return None
    plain = re.sub(r"(?<=[a-z])(?=[A-Z])|_", "-", name).lower()  # "--dryRun", "--dry_run"
    camel = re.sub(r"(?<=\w)-(\w)", lambda found: found[1].upper(), name) if habits.ignores_case else name
    spellings = (plain, camel, re.split(r"[.:]", name)[0])  # "--env.mode"
    option = next(filter(None, map(usage.by_name.get, spellings)), None)
    return option and replace(option, is_vague=True, choices=())


def may_be_hidden(name: str, usage: Usage) -> bool:
    """Whether the help gives reason to think that the command takes an option for which it has no entry."""
    opposite = f"--{name[5:]}" if name.startswith("--no-") else f"--no-{name[2:]}"
    may_be_cut = len(name) == 2 and usage.habits.abbreviates and not usage.habits.is_strict  # "-p" for "--pid"
    is_implied = opposite in usage.by_name or (may_be_cut and any(full[1:3] == name for full in usage.by_name))
    is_implied |= "." in name and not usage.habits.is_strict  # "--git.push" sets a key of its config
    return usage.has_more_options or name in usage.mentioned or name in EVERY_TOOL_HAS or is_implied


def subcommand_named(word: str, path: CommandPath, usages: Usages) -> CommandPath | None:
    """The path of the subcommand that `word` names after `path`, by the parent's list or by its own help."""
    usage = usage_at(usages, path)
    name = usage.subcommands.get(word) if usage else None
    if name:
        return (*path, word if (*path, word) in usages and (*path, name) not in usages else name)
    if ":" in word and (topic := usages.get((*path, word.rpartition(":")[0]))) and word in topic.subcommands:
        return (*path, word)
    depth = len(path)
    for other, each in usages.items():
        if len(other) > depth and other[:depth] == path:
            if other[depth] == word and usage_at(usages, other) and (each.lines or each.options):
                return (*path, word)
            if len(other) == depth + 1 and word in each.aliases:
                return other
    return None


def may_be_alias_of(word: str, usage: Usage) -> list[str]:
    """The listed subcommands for which `word` could be an alias that the list leaves out."""
    if usage.habits.lists_every_alias or (usage.habits.lists_long_aliases and len(word) > SHORT_ALIAS):
        return []
    alike = {name for group in SYNONYMS if word in group for name in group} if not usage.habits.is_strict else set()
    may_be_short = len(word) <= SHORT_ALIAS or not usage.habits.is_strict
    names = dict.fromkeys(usage.subcommands.values())
    return [
        name
        for name in names
        if name in alike or word.rstrip("s") == name.rstrip("s") or (may_be_short and _shortens(word, name))
    ]


def _shortens(word: str, name: str) -> bool:
    """Whether `word` could be short for `name`: "ls" for "list", "repo" for "repository"."""
    letters = iter(name)
    return word[:1] == name[0] and all(letter in letters for letter in word)
