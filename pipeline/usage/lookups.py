"""Which option or subcommand a written word stands for."""

import re
from dataclasses import replace

from pipeline.usage.grammar import CommandPath, Option, Usage, Usages

EVERY_TOOL_HAS = frozenset({"--help", "-h", "--version"})  # and help often leaves them out
# Names that tools take for one another without listing them
SYNONYMS = [
    frozenset(group.split())
    for group in ("remove rm delete del uninstall", "create new", "list ls", "install add", "update upgrade")
]
SHORT_ALIAS = 3  # letters; so short a word may be an alias that no help shows: "co", "rm"


def usage_at(usages: Usages, path: CommandPath) -> Usage | None:
    """The usage of the command at `path`. None if it was not probed, or only printed the help of a command above it.

    A list of subcommands that it repeats from there is not its own, so the word after it is an operand.
    """
    if not (usage := usages.get(path)):
        return None
    above = [usages[path[:length]] for length in range(len(path)) if path[:length] in usages]
    if any(usage.lines == other.lines and usage.by_name.keys() == other.by_name.keys() for other in above):
        return None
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
    option = usage.by_name.get(plain) or usage.by_name.get(re.split(r"[.:]", name)[0])  # "--env.mode"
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
    if usage.habits.lists_every_alias:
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
    return word[0] == name[0] and all(letter in letters for letter in word)
