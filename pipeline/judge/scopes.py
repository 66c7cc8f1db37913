"""Which command a row is about. The same flag means different things under different commands.

A scope is a command in full, "tool sync". The empty scope is that of a passage or a row that names none.
"""

import re
from collections.abc import Callable

from pipeline.judge.catalog import Excerpt
from pipeline.judge.rows import Claim, Subject
from pipeline.judge.shelf import Shelf
from pipeline.read.names import Name, Type

CLUSTER = re.compile(r"-[A-Za-z]{2,5}")
ARGUMENT = re.compile(r"[<\[](?!(?:sub)?command|options?|flags?|-)\w", re.IGNORECASE)  # <file>, but not <command>


def subcommand(scope: str) -> str:
    return scope.partition(" ")[2]


def are_related(one: str, other: str) -> bool:
    """One is the other, or lies under it."""
    return f"{one} ".startswith(f"{other} ") or f"{other} ".startswith(f"{one} ")


def resolve(subject: Subject, claim: Claim, shelf: Shelf) -> Subject:
    name = subject.name
    if name.type in (Type.COMMAND, Type.SLASH):
        return subject._replace(name=_without_arguments(name, shelf))
    if name.type is Type.FLAG and subcommand(subject.scope):
        command = _without_arguments(Name(Type.COMMAND, subject.scope), shelf).text
        scopes = {excerpt.scope for catalog in (*shelf.then, *shelf.now) for excerpt in catalog.definitions(name)}
        headed = (scope for scope in scopes if f"{subject.scope} ".startswith(f"{scope} "))
        return subject._replace(scope=max([command, *headed], key=len))
    if name.type is Type.FLAG and not subject.scope:
        return subject._replace(scope=_scope_in_titles(name, claim, shelf))
    return subject


def unclustered(subject: Subject, shelf: Shelf) -> list[Subject]:
    """`-it` is -i and -t, if those are defined and it is not."""
    name = subject.name
    if name.type is not Type.FLAG or not CLUSTER.fullmatch(name.text):
        return [subject]
    letters = [Name(Type.FLAG, f"-{letter}") for letter in name.text[1:]]
    defined = {each for catalog in (*shelf.then, *shelf.now) for each in (name, *letters) if catalog.definitions(each)}
    return [subject._replace(name=letter) for letter in letters] if defined == set(letters) else [subject]


def _scope_in_titles(flag: Name, claim: Claim, shelf: Shelf) -> str:
    """A bare flag in a group called "tool sync options" is that command's."""
    if not any(program in claim.titles for program in shelf.programs):
        return ""
    scopes = {excerpt.scope for catalog in shelf.then for excerpt in catalog.definitions(flag)} - {
        "",
        shelf.programs[0],
    }
    return max(sorted(scope for scope in scopes if f" {scope} " in claim.titles), key=len, default="")


def _without_arguments(name: Name, shelf: Shelf) -> Name:
    """`tool add left-pad` is about `tool add`."""
    first, *rest = name.text.split()
    command = Name(name.type, first)
    for word in rest:
        longer = Name(name.type, f"{command.text} {word}")
        if not (longer in shelf.commands or shelf.commands.get(command) or _is_used_as_command(longer, command, shelf)):
            break
        command = longer
    return command


def _is_used_as_command(longer: Name, parent: Name, shelf: Shelf) -> bool:
    """With no subcommand known: the docs write these words together, and the parent takes no argument."""
    catalogs = [*shelf.then, *shelf.now]
    for excerpt in (excerpt for catalog in catalogs for excerpt in catalog.definitions(parent)):
        usage = [excerpt.passage.signature, *(statement.text for statement in excerpt.statements if statement.is_code)]
        if any(map(ARGUMENT.search, usage)):
            return False
    return any(catalog.mentions(longer) for catalog in catalogs)


def foreign_chapters(flag: Subject, shelf: Shelf) -> set[tuple[str, tuple[str, ...]]]:
    """Where a page has `tool sync --force` under a heading "Sync": the other chapters with a --force."""
    if flag.name.type is not Type.FLAG or not (word := subcommand(flag.scope).partition(" ")[0]):
        return set()
    heading = re.compile(rf"(?:the )?`?{re.escape(word)}`?(?: (?:sub)?command| options| flags)?", re.IGNORECASE)
    unscoped = [excerpt for catalog in shelf.then for excerpt in catalog.definitions(flag.name) if not excerpt.scope]
    chapters = {(excerpt.source, excerpt.passage.trail) for excerpt in unscoped}
    own = {(source, trail) for source, trail in chapters if any(map(heading.fullmatch, trail))}
    return {chapter for chapter in chapters - own if any(chapter[0] == source for source, _ in own)}


def scope_test(flag: Subject, shelf: Shelf, definitions: list[Excerpt]) -> Callable[[str], bool]:
    """Which scopes speak for a row's flag, given where one side defines it."""
    wanted, defined_in = flag.scope, {excerpt.scope for excerpt in definitions}
    program = wanted.partition(" ")[0] or next(iter(shelf.programs), "")
    if subcommand(wanted) and wanted in defined_in:
        is_unambiguous = defined_in <= {wanted, ""}
        return lambda scope: scope == wanted or (is_unambiguous and not scope)
    if subcommand(wanted):  # it may be inherited
        return lambda scope: not scope or wanted.startswith(f"{scope} ")
    in_old_help = (e.scope for catalog in shelf.then if catalog.is_help for e in catalog.definitions(flag.name))
    if defined_in & {program, ""} or program in in_old_help:
        return lambda scope: scope in (program, "")
    return lambda scope: not wanted or not scope or are_related(scope, wanted)
