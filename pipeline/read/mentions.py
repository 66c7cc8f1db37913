"""The statements that mention a name. A path may be written out, or drawn as a tree."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from fnmatch import fnmatchcase
from functools import lru_cache

from pipeline.patterns import regex
from pipeline.read.facts.values import unquote
from pipeline.read.keys import key_named, keys_in
from pipeline.read.lazy import indexed
from pipeline.read.names import LEADING_WORDS, PATH_SHAPE, Name, Type, is_distinctive, is_path, path_named
from pipeline.read.passages import CODE, Part, Passage
from pipeline.read.sources import Source
from pipeline.read.statements import Statement
from pipeline.usage.shell import find_commands

CAPITAL_PLACEHOLDER = regex(r"(?<=[.-])[A-Z]{3,}$")  # NAME in "profile.NAME"
STEPS = regex(rf"[/*. ]|{CAPITAL_PLACEHOLDER.pattern}")  # what parts the steps of a name: "ui.theme", "jobs/*/log"
PASSES_A_FLAG = regex(r"`([a-z][^`]* -[^`]*)`")  # `oven bake --gentle`
BRANCH = regex(r"[│| ]*(?:[├└][─-]+|[|`+]--+) ?")  # "│   ├── "


@indexed
def mentions_in(source: Source, name: Name, program: str = "") -> list[Statement]:
    """The statements of a source that mention a name.

    A flag that is passed to any program but the tool, or `program`, is that program's and does not count.
    """
    programs = (*source.program.names, program) if program and source.program.names else source.program.names
    naming = _by_key(source).get(name.text, []) if name.type is Type.KEY else source.page.holding(_longest_step(name))
    passages = (passage for passage in naming if not passage.foreign)
    found = [each for passage in passages for each in _mentioning(source.statements_of(passage), name, programs)]
    if name.type is not Type.FLAG or not program:
        return found
    ours = (*programs, *source.program.subcommands)  # prose may leave the program out: `fire --slow`
    return [
        each
        for each in found
        if name.text in PASSES_A_FLAG.sub(lambda span: _without_other_programs(span[1], ours), each.text)
    ]


def quoting(source: Source, literal: str) -> list[Statement]:
    """The statements that hold a name or a value, in any markup."""
    if "+" in literal and (key := key_named(literal)):
        name = Name(Type.KEY, key)
        entries = (passage for passage in source.page.passages if name in passage.names and not passage.foreign)
        return mentions_in(source, name) or [source.statements_of(entry)[0] for entry in entries]
    text = unquote(literal)
    pattern = re.compile(rf"(?<![\w-]){re.escape(text)}(?![\w-])")
    return [s for passage in source.page.holding(text) for s in source.statements_of(passage) if pattern.search(s.text)]


@indexed
def _by_key(source: Source) -> dict[str, list[Passage]]:
    index = defaultdict(list)
    for passage in source.page.passages:
        for key in keys_in(passage.text):
            index[key].append(passage)
    return dict(index)


@lru_cache(maxsize=1024)
def _longest_step(name: Name) -> str:
    """The part of a name that any mention of it must hold."""
    return max(STEPS.split(name.text), key=len)


def _mentioning(statements: list[Statement], name: Name, programs: Collection[str]) -> list[Statement]:
    """The statements of one passage that mention a name.

    A path may be drawn as a tree, and a dotted key nested in a code sample.
    """
    step = "" if name.type is Type.KEY else _longest_step(name)
    if found := [each for each in statements if step in each.text and mentions(each, name, programs)]:
        return found
    code = [statement for statement in statements if statement.is_code]
    if name.type is Type.PATH and code:
        lines = {part.line for path, part in paths_in(code[0].passage) if names_path(name.text, path)}
        return [statement for statement in code if statement.line in lines]
    steps = [step for step in name.text.split(".") if step != "*"]
    for statement in code if name.type is Type.WORD and len(steps) > 1 else ():
        while mentions(statement, Name(Type.WORD, steps[0])):
            steps.pop(0)
            if not steps:
                return [statement]
    return []


def mentions(statement: Statement, name: Name, programs: Collection[str] = ()) -> bool:
    text = statement.text
    if name.type is Type.KEY:
        return not statement.is_code and name.text in keys_in(text)
    if _longest_step(name) not in text:
        return False
    if name.type is Type.PATH:
        return any(names_path(name.text, path) for path, _ in paths_in(Passage(0, [Part(0, text)])))
    if name.type is Type.FLAG and statement.is_code and programs:
        text = _without_other_programs(text, programs)
    return bool(_pattern(name, statement.is_code).search(text))


def names_like(name: Name, statement: Statement) -> set[Name]:
    """The names of its type that a statement holds."""
    if name.type is Type.KEY:
        return {Name(name.type, key) for key in keys_in(statement.text)}
    if name.type is Type.PATH:
        paths = (path for path, part in paths_in(statement.passage) if part.line == statement.line)
        fullest = {path.rpartition("/")[2]: path for path in sorted(paths, key=len)}  # a tree gives each file twice
        return {Name(name.type, path) for file, path in fullest.items() if file in statement.text}
    return {other for other in statement.distinctive_names if other.type is name.type}


def _without_other_programs(line: str, programs: Collection[str]) -> str:
    """The line with other programs' arguments blanked. What a launcher starts may be the tool under another name."""
    letters = list(line)
    for command in find_commands(line, roughly=True):
        is_ours = command.program in programs or command.launchers
        is_a_program = command.name.text.islower() and LEADING_WORDS.match(command.name.text)
        for word in (*command.arguments, *command.offered):
            written = line[word.start : word.end]
            letters[word.start : word.end] = " " * len(written) if is_a_program and not is_ours else written
    return "".join(letters)


@lru_cache(maxsize=4096)
def _pattern(name: Name, in_code: bool) -> re.Pattern[str]:
    body = re.escape(name.text).replace(r"\*", r"(?:<\w+>|\{\w+\}|\w+|\*)")
    if name.type is Type.WORD:
        body = CAPITAL_PLACEHOLDER.sub(r"[\\w<{*]\\S*", body)
    if name.type is Type.WORD and not is_distinctive(name) and not in_code and "-" not in name.text:
        return re.compile(rf"[`\"'.\[{{]{body}(?:[`\"'\]}}]| ?[=:])")  # an ordinary word must be marked as a name
    if name.type is Type.SLASH:
        return re.compile(rf"(?<![\w/.~>}}*]){body}(?![\w/-]|\.\w)")
    return re.compile(rf"(?<![\w-]){body}(?![\w-])")


def paths_in(passage: Passage) -> Iterator[tuple[str, Part]]:
    folders: list[tuple[int, str]] = []  # the open branches of a tree, with their columns
    for part in passage.parts:
        if part.label == CODE:
            branch = BRANCH.match(part.text)
            column = branch.end() if branch else len(part.text) - len(part.text.lstrip())
            name = part.text[column:].partition(" ")[0]
            while folders and folders[-1][0] >= column:
                folders.pop()
            in_tree = branch or (folders and folders[-1][1].endswith("/"))
            path = f"{folders[-1][1].rstrip('/')}/{name}" if in_tree and folders else name
            folders.append((column, path[-500:]))
            if in_tree and name:
                yield path_named(path), part
        for word in PATH_SHAPE.findall(part.text):
            if is_path(word := word.rstrip(".:")):
                yield path_named(word), part


def names_path(wanted: str, found: str) -> bool:
    """Whether `found` is the wanted file or folder, or lies in it. `*` stands for any one name."""
    steps, others = wanted.split("/"), found.split("/")
    rooted = steps[0] in ("~", "")
    # ".tool/rules" in a project is not "~/.tool/rules"
    fixed_start = rooted or (others[0] in ("~", "") and len(steps) > 1 and steps[0].startswith("."))
    starts = range(1 if fixed_start else min(len(others), 50))
    return any(len(others) - start >= len(steps) and all(map(_same_step, steps, others[start:])) for start in starts)


def _same_step(wanted: str, found: str) -> bool:
    return wanted == found or ("*" in wanted and len(found) < 200 and fnmatchcase(found, wanted))
