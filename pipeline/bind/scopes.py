"""Which command a row's subject is about, and so which definitions speak for it."""

import re
from collections.abc import Callable

from pipeline.bind.sources import Sources
from pipeline.bind.subjects import Subject
from pipeline.read.commands import are_related, subcommand
from pipeline.read.definitions import Definition
from pipeline.read.document import Document
from pipeline.read.facts.arguments import arguments_of
from pipeline.read.names import Name, Type

CLUSTER = re.compile(r"-[A-Za-z][\w.]{1,30}")  # -it
ARGUMENT = re.compile(r"[<\[](?!(?:sub)?command|options?|flags?|-)\w", re.IGNORECASE)  # <file>, but not <command>
GLOBAL = re.compile(r"\b(?:global|common|general|inherited)\b", re.IGNORECASE)  # a heading over every command's flags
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
        has_pages = not all(document.is_help for document in (*sources.then, *sources.now))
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
    while " " in words and Name(Type.COMMAND, words) not in sources.commands:
        parent, _, last = words.rpartition(" ")
        if last in sources.commands.get(Name(Type.COMMAND, parent), ()):
            break
        words = parent
    return words


def _everywhere(name: Name, sources: Sources) -> list[Definition]:
    documents = dict.fromkeys((*sources.then, *sources.now))
    return [definition for document in documents for definition in document.definitions(name) if definition.entries]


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
    for document in (each for each in sources.now if f"{command} ".startswith(f"{each.probed} ")):
        if (
            len(scopes := document.commands_with_flags) == 1
            and min(scopes).count(" ") == document.probed.count(" ") > 0
        ):
            return min(scopes) + command.removeprefix(document.probed)
    return command


def _without_arguments(name: Name, sources: Sources) -> Name:
    """`tool add left-pad` is about `tool add`."""
    first, *rest = name.text.split()
    command = Name(name.type, first)
    for word in rest:
        longer = Name(name.type, f"{command.text} {word}")
        if not (longer in sources.commands or sources.commands.get(command) or _is_a_command(longer, command, sources)):
            break
        command = longer
    return command


def _is_a_command(longer: Name, parent: Name, sources: Sources) -> bool:
    """With no subcommand known: the docs write these words together, and the parent takes no argument."""
    usage = (s for found in _everywhere(parent, sources) for s in found.statements if s.is_head or s.is_code)
    if any(ARGUMENT.search(statement.text) for statement in usage):
        return False
    return any(document.mentions(longer) for document in (*sources.then, *sources.now))


def scope_test(flag: Subject, sources: Sources, definitions: list[Definition]) -> Callable[[str], bool]:
    """Which scopes speak for a row's flag, given where one side defines it."""
    wanted, defined_in = flag.scope, {definition.scope for definition in definitions if definition.entries}
    program = wanted.partition(" ")[0] or next(iter(sources.program.names), "")
    if subcommand(wanted) and wanted in defined_in:
        is_unambiguous = defined_in <= {wanted, ""}
        return lambda scope: scope == wanted or (is_unambiguous and not scope)
    if subcommand(wanted):  # it may be inherited
        return lambda scope: not scope or wanted.startswith(f"{scope} ")
    in_help = (found.scope for found in _everywhere(flag.name, sources) if found.origin.is_help)
    if program and (program in defined_in or program in in_help):
        return lambda scope: scope in (program, "")
    return lambda scope: not wanted or not scope or are_related(scope, wanted)


def is_refused(flag: Subject, documents: list[Document]) -> bool:
    """The help of the row's command lists its flags, this is none of them, and it points to no more."""
    helps = [document for document in documents if document.is_help and flag.scope in document.commands_with_flags]
    if not helps or any(MORE_FLAGS.search(document.page.text) for document in helps):
        return False
    spellings = {flag.name, Name(Type.FLAG, flag.name.text.replace("--no-", "--", 1))}
    defined = (found for document in documents for name in spellings for found in document.definitions(name))
    return not any(
        found.scope == flag.scope or any(GLOBAL.search(title) for title in found.head.passage.trail)
        for found in defined
    )
