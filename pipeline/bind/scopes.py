"""Which command a row's subject is about, and so which definitions speak for it."""

import re
from collections import defaultdict
from collections.abc import Callable

from pipeline.bind.subjects import Subject, is_surely_ours
from pipeline.patterns import regex
from pipeline.read.commands import are_related, own_name, subcommand, usages_of
from pipeline.read.definitions import Definition, all_definitions, entries_by_name
from pipeline.read.facts.arguments import arguments_of
from pipeline.read.lazy import indexed
from pipeline.read.mentions import mentions_in
from pipeline.read.names import Name, Type
from pipeline.read.sources import Sources
from pipeline.usage.grammar import option_named, usage_at
from pipeline.usage.misuse import nearest

CLUSTER = regex(r"-[A-Za-z][\w.]{1,30}")  # -it
ARGUMENT = regex(r"[<\[](?!(?:sub)?command|options?|flags?|-)\w", re.IGNORECASE)  # <file>, but not <command>
GLOBAL = regex(r"\b(?:global|common|general|inherited)\b", re.IGNORECASE)  # a heading over every command's flags
LISTED_SUBCOMMANDS = regex(r"\(([a-z-]+(?:, [a-z-]+){2,})\)")  # "(install, remove, list)" in a description


def resolve(subject: Subject, titles: str, sources: Sources) -> list[Subject]:
    """The subject as the sources know it. `titles` are those of the row's section and group."""
    name = subject.name
    if name.type in (Type.COMMAND, Type.SLASH):
        return [subject._replace(name=_without_arguments(name, sources))]
    if name.type is Type.VARIABLE and subject.scope:  # a line may set any variable, for reasons of its own
        is_ours = is_surely_ours(name, sources.program.names) and not all(each.is_help for each in sources)
        return [subject._replace(scope="")] if is_ours or any(mentions_in(each, name) for each in sources) else []
    if name.type is not Type.FLAG:
        return [subject]
    parts = _parted(name, sources)
    subject = subject if parts == [name] else subject._replace(value=None, choices=None)
    return [subject._replace(name=flag, scope=_scope_of(flag, subject.scope, titles, sources)) for flag in parts]


def as_far_as_known(words: str, sources: Sources) -> str:
    """The leading words that make a command which the sources define: "tool update" of "tool update updates"."""
    while " " in words and Name(Type.COMMAND, words) not in commands_of(sources):
        parent, _, last = words.rpartition(" ")
        if last in commands_of(sources).get(Name(Type.COMMAND, parent), ()):
            break
        words = parent
    return words


def _everywhere(name: Name, sources: Sources) -> list[Definition]:
    return [definition for definition in all_definitions(sources, name) if definition.entries]


@indexed
def commands_of(sources: Sources) -> dict[Name, set[str]]:
    """Every command and slash command that is defined, with the subcommands known of it."""
    tree: dict[Name, set[str]] = defaultdict(set, {Name(Type.COMMAND, name): set() for name in sources.program.names})
    for source in sources:
        for name, entries in entries_by_name(source).items():
            if name.type in (Type.COMMAND, Type.SLASH):
                lists = LISTED_SUBCOMMANDS.findall(entries[0][0].text) if source.is_help else []
                tree[name].update(word for found in lists for word in found.split(", "))
                parent, _, last = name.text.rpartition(" ")
                if parent:
                    tree[Name(name.type, parent)].add(last)
    return dict(tree)


def _parted(flag: Name, sources: Sources) -> list[Name]:
    """The flags in a cluster: -i and -t for `-it`, or -I for `-Ifile`.

    The flag stays whole if it is defined itself, or if one of those letters is not.
    """
    if not CLUSTER.fullmatch(flag.text) or _everywhere(flag, sources):
        return [flag]
    letters = []
    for letter in (Name(Type.FLAG, f"-{letter}") for letter in flag.text[1:]):
        if not (found := _everywhere(letter, sources)):
            return [flag]
        letters.append(letter)
        if any(arguments_of(definition.head.passage) for definition in found):
            break
    is_a_word = flag.text[1:].islower() and len(flag.text) > len(letters) + 1 and flag.text[1:].isalpha()
    return [flag] if is_a_word else letters  # -output may be a long flag with one dash


def _scope_of(flag: Name, written: str, titles: str, sources: Sources) -> str:
    if subcommand(written):
        written = own_name(sources, written)
        headed = (found.scope for found in _everywhere(flag, sources) if f"{written} ".startswith(f"{found.scope} "))
        return max([_without_arguments(Name(Type.COMMAND, written), sources).text, *headed], key=len)
    if written or not any(program in titles for program in sources.program.names):
        return written
    # A bare flag in a group called "tool sync options" is that command's.
    scopes = {found.scope for found in _everywhere(flag, sources) if subcommand(found.scope)}
    titled = max(sorted(scope for scope in scopes if f" {scope} " in titles), key=len, default="")
    program = _program_in(titles, sources)
    is_another_programs = program and not any(are_related(scope, program) for scope in scopes)
    return titled or (program if is_another_programs else "")


def _program_in(titles: str, sources: Sources) -> str:
    """Of several programs with help, the one that a row's titles name last."""
    programs = usages_of(sources)
    named = [word for word in titles.split() if word in programs] if len(programs) > 1 else []
    return named[-1] if named else ""


def _without_arguments(name: Name, sources: Sources) -> Name:
    """The command without the words that are its arguments: `tool add` for `tool add left-pad`."""
    first, *rest = name.text.split()
    command = Name(name.type, first)
    for word in rest:
        longer = Name(name.type, f"{command.text} {word}")
        if longer not in commands_of(sources) and not _is_a_command(longer, command, sources):
            break
        command = longer
    return command


def _is_a_command(longer: Name, parent: Name, sources: Sources) -> bool:
    """Whether the last word of `longer` is a subcommand of `parent`, and not an argument.

    It is if the parent takes subcommands. If none is known, the parent must take no argument, and the docs must write
    the words together.
    """
    program, *path = parent.text.split()
    told = usage_at(usages_of(sources).get(program, {}), tuple(path))
    if told and told.forms and told.most_operands:  # a page may know of more, and a near miss is no operand
        has_pages = not all(source.is_help for source in sources)
        return bool(told.subcommands and (has_pages or nearest(longer.text.rpartition(" ")[2], told.subcommands)))
    if (told and told.subcommands) or commands_of(sources).get(parent):
        return True
    usage = (s for found in _everywhere(parent, sources) for s in found.statements if s.is_head or s.is_code)
    if any(ARGUMENT.search(statement.text) for statement in usage):
        return False
    return any(mentions_in(source, longer) for source in sources)


def definitions_for(subject: Subject, sources: Sources, then: Sources, now: Sources) -> list[Definition]:
    """The definitions in `sources` that apply to the subject.

    A flag keeps the scopes that it had `then`, while any of them is left.
    """
    found = all_definitions(sources, subject.name)
    if subject.name.type is not Type.FLAG:
        return found
    before = all_definitions(then, subject.name)
    in_help = {each.scope for side in (then, now) for each in _everywhere(subject.name, side) if each.origin.is_help}
    program = subject.scope.partition(" ")[0] or next(iter(sources.program.names), "")
    for judged_by in (before, found) if any(definition.entries for definition in before) else (found,):
        fits = _scope_test(subject.scope, program, {each.scope for each in judged_by if each.entries}, in_help)
        fitting = [definition for definition in found if fits(definition.scope)]
        if any(definition.entries for definition in fitting):
            break
    return fitting


def _scope_test(wanted: str, program: str, defined_in: set[str], in_help: set[str]) -> Callable[[str], bool]:
    """Which scopes speak for a flag that a row passes to `wanted`, given the scopes that define it."""
    if subcommand(wanted) and wanted in defined_in:
        is_unambiguous = defined_in <= {wanted, ""}
        return lambda scope: scope == wanted or (is_unambiguous and not scope)
    if subcommand(wanted):  # it may be inherited
        return lambda scope: not scope or wanted.startswith(f"{scope} ")
    if program and (program in defined_in or program in in_help):
        return lambda scope: scope in (program, "")
    return lambda scope: not wanted or not scope or are_related(scope, wanted)


def is_refused(flag: Subject, sources: Sources) -> bool:
    """Whether the help of the flag's command rules it out, and no source defines it for that command or for all."""
    program, *path = flag.scope.split() or [""]
    usages = usages_of(sources).get(program, {})
    usage = usage_at(usages, tuple(path))
    if not usage or usage.has_more_options or option_named(flag.name.text, usage):
        return False
    named = (each for source in sources if source.is_help for each in mentions_in(source, flag.name))
    if flag.name.text in usage.mentioned and not all(each.is_code for each in named):  # an example may be out of date
        return False
    for parent in filter(None, (usages.get(tuple(path[:depth])) for depth in range(len(path)))):
        option = option_named(flag.name.text, parent)
        if parent.has_more_inherited or (option and (option.is_inherited or parent.habits.shares_options)):
            return False
    spellings = {flag.name, Name(Type.FLAG, flag.name.text.replace("--no-", "--", 1))}
    defined = (each for name in spellings for each in all_definitions(sources, name))
    return not any(each.scope == flag.scope or any(map(GLOBAL.search, each.head.passage.trail)) for each in defined)
