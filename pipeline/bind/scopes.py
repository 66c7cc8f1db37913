"""Which command a row's subject is about, and so which definitions speak for it."""

import re
from collections import defaultdict
from collections.abc import Callable

from pipeline.bind.subjects import Subject
from pipeline.read.commands import are_related, scope_of, subcommand
from pipeline.read.defined import all_definitions, entries_by_name
from pipeline.read.definitions import Definition
from pipeline.read.facts.arguments import arguments_of
from pipeline.read.mentions import mentions_in
from pipeline.read.names import Name, Type
from pipeline.read.source import Source, Sources, indexed

CLUSTER = re.compile(r"-[A-Za-z][\w.]{1,30}")  # -it
ARGUMENT = re.compile(r"[<\[](?!(?:sub)?command|options?|flags?|-)\w", re.IGNORECASE)  # <file>, but not <command>
GLOBAL = re.compile(r"\b(?:global|common|general|inherited)\b", re.IGNORECASE)  # a heading over every command's flags
LISTED_SUBCOMMANDS = re.compile(r"\(([a-z-]+(?:, [a-z-]+){2,})\)")  # "(install, remove, list)" in a description
# "See `tool help` for more options"
MORE_FLAGS = re.compile(
    r"(?:for|see|list of) (?:\w+ ){0,3}(?:global|more|all) (?:\S+ )?(?:options|flags)", re.IGNORECASE
)


def resolve(subject: Subject, titles: str, sources: Sources) -> list[Subject]:
    """The subject as the sources know it. `titles` are those of the row's section and group."""
    name = subject.name
    if name.type in (Type.COMMAND, Type.SLASH):
        return [subject._replace(name=_without_arguments(name, sources))]
    if name.type is Type.KEY and name.text.isalpha() and len(name.text) == 1:  # old tools take `z` for `-z`
        flag = Name(Type.FLAG, f"-{name.text}")
        has_pages = not all(source.is_help for source in sources)
        return [
            Subject(flag) if _everywhere(flag, sources) and not (has_pages or _everywhere(name, sources)) else subject
        ]
    if name.type is not Type.FLAG:
        return [subject]
    parts = _parted(name, sources)
    subject = subject if parts == [name] else subject._replace(is_bare=False, value=None, choices=None)
    return [subject._replace(name=flag, scope=_scope_of(flag, subject.scope, titles, sources)) for flag in parts]


def as_far_as_known(words: str, sources: Sources) -> str:
    """Of "tool update updates", the command that the sources define."""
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


@indexed
def _commands_with_flags(source: Source) -> set[str]:
    flags = (entries for name, entries in entries_by_name(source).items() if name.type is Type.FLAG)
    return {scope_of(source, passage) for entries in flags for passage, _ in entries if not passage.weak} - {""}


def _parted(flag: Name, sources: Sources) -> list[Name]:
    """`-it` is -i and -t, and `-Ifile` is -I with its value, if those are defined and it is not."""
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
        written = _unabbreviated(written, sources)
        headed = (found.scope for found in _everywhere(flag, sources) if f"{written} ".startswith(f"{found.scope} "))
        return max([_without_arguments(Name(Type.COMMAND, written), sources).text, *headed], key=len)
    if written or not any(program in titles for program in sources.program.names):
        return written
    # A bare flag in a group called "tool sync options" is that command's.
    scopes = {found.scope for found in _everywhere(flag, sources) if subcommand(found.scope)}
    return max(sorted(scope for scope in scopes if f" {scope} " in titles), key=len, default="")


def _unabbreviated(command: str, sources: Sources) -> str:
    """`tool rm --help` may answer as `tool remove`."""
    for source in (each for each in sources if f"{command} ".startswith(f"{each.probed} ")):
        if len(scopes := _commands_with_flags(source)) == 1 and min(scopes).count(" ") == source.probed.count(" ") > 0:
            return min(scopes) + command.removeprefix(source.probed)
    return command


def _without_arguments(name: Name, sources: Sources) -> Name:
    """`tool add left-pad` is about `tool add`."""
    first, *rest = name.text.split()
    command = Name(name.type, first)
    for word in rest:
        longer = Name(name.type, f"{command.text} {word}")
        if not (
            longer in commands_of(sources)
            or commands_of(sources).get(command)
            or _is_a_command(longer, command, sources)
        ):
            break
        command = longer
    return command


def _is_a_command(longer: Name, parent: Name, sources: Sources) -> bool:
    """With no subcommand known: the docs write these words together, and the parent takes no argument."""
    usage = (s for found in _everywhere(parent, sources) for s in found.statements if s.is_head or s.is_code)
    if any(ARGUMENT.search(statement.text) for statement in usage):
        return False
    return any(mentions_in(source, longer) for source in sources)


def definitions_for(subject: Subject, sources: Sources, then: Sources, now: Sources) -> list[Definition]:
    """Those in `sources` that speak for it. A flag keeps the scopes that it had `then`, while any of them is left."""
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
    """The help of the row's command lists its flags, this is none of them, and it points to no more."""
    helps = [source for source in sources if source.is_help and flag.scope in _commands_with_flags(source)]
    if not helps or any(MORE_FLAGS.search(source.page.text) for source in helps):
        return False
    spellings = {flag.name, Name(Type.FLAG, flag.name.text.replace("--no-", "--", 1))}
    defined = (found for name in spellings for found in all_definitions(sources, name))
    return not any(
        found.scope == flag.scope or any(GLOBAL.search(title) for title in found.head.passage.trail)
        for found in defined
    )
