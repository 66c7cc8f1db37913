"""A row's cmd to its command lines, and to its subjects: the names that it is about."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from pipeline.patterns import regex
from pipeline.read.facts.choices import Choices, Firmness, choices_in_signature
from pipeline.read.facts.values import unquote
from pipeline.read.heads import ASIDE, CODE_SPAN
from pipeline.read.keys import key_named, respell_chords
from pipeline.read.names import FLAG, PROMPT, Name, Type, flags_in, is_distinctive, is_path, names_in
from pipeline.read.passages import tidy
from pipeline.read.words import stems, word_set
from pipeline.usage.grammar import EVERY_TOOL_HAS as EVERY_TOOL_HAS
from pipeline.usage.grammar import Usages
from pipeline.usage.matcher import match
from pipeline.usage.shell import Invocation, find_commands

IN_MARKUP = regex(r"(`+|<(?:kbd|code)>)(.*?)(`+|</(?:kbd|code)>)")  # `kiln fire`, <code>kiln</code>
# Outside quotes and brackets, what a sheet writes between two spellings or two commands: "a · b", "a / b", "a, b"
BETWEEN = regex(r"""("[^"]*"|'[^']*'|<[^<>]*>|\[[^\[\]]*\]|\{[^{}]*\})| (?:·|/|or) (?=\S)|, (?=[a-z/])""")
ARROW = regex(r" (?:→|->|=>) (?![/|·])")  # old → new
FORMER = regex(rf"^.*{ARROW.pattern}")  # the old half of "kiln burn → kiln fire"
# One word of a row; quoted and bracketed text stays whole: "a b", <a | b>, [--x y]
TOKEN = regex(r"""(?:"[^"]{0,300}"|'[^']{0,300}'|<[^<>]{0,300}>|\[[^\[\]]{0,300}\]|\{[^{}]{0,300}\}|\S)+""")
SYMBOL_KEYS = 3  # "[ / ]" may be two keys; "^ $ . *" is syntax
JOINTS = frozenset({"|", "/", "·", "or"})
# After a "|", these are the rest of a pipeline, and no other subcommand
FILTERS = word_set("bash bat cat clip column fzf gzip head jq less more pbcopy sh sort tail tee uniq wc xclip yq zsh")
WORD = regex(r"[a-z][a-z0-9-]*")  # could be a subcommand
WORDS = regex(r"[a-z][a-z0-9-]*(?::[a-z][a-z-]*)*(?:\|[a-z][a-z0-9-]*)*")  # list|add|remove
VALUE = regex(r"[a-z0-9][a-z0-9_.-]*")  # a literal value: "json", "1.5"
ATTACHED_NUMBER = regex(r"^(-[A-Za-z])(?=\d+$)")  # -j4
ASSIGNMENT = regex(r"[^\s:=]+ ?[:=] ?(.+)")  # "theme": "dark"
INLINE_CODE_TAG = regex(r"</?(?:kbd|code)>")  # "<kbd>", "</code>"
LINK = regex(r"\[([^\[\]]+)\]\((?:https?://|#|/)[^()\s]*\)")  # "[the docs](https://example.com)"


def commands_in(cmd: str, programs: Sequence[str] | None, roughly: bool = False) -> list[Invocation]:
    """The commands in a row's cmd that run one of `programs`, or all if that is None. Offsets count in `cmd`."""
    text = IN_MARKUP.sub(_unmarked, cmd) if IN_MARKUP.match(cmd) else cmd  # a later backtick is the shell's
    text = FORMER.sub(lambda found: " " * len(found[0]), text)
    text = BETWEEN.sub(lambda found: found[1] or ";".ljust(len(found[0])), text)
    return find_commands(text, programs, roughly)


def lists_alternatives(cmd: str) -> bool:
    """Whether the cmd lists alternatives: "kiln fire --cone | --ramp". Such a row need not show their values."""
    return "| -" in cmd or any(not found[1] for found in BETWEEN.finditer(cmd))


def _unmarked(code: re.Match[str]) -> str:
    """A code span with its markup blanked out, at the same length. A ";" ends the command where the markup did."""
    return " " * len(code[1]) + code[2] + ";".ljust(len(code[3]))


class Subject(NamedTuple):
    name: Name
    scope: str = ""  # the command that a flag belongs to or a variable is set for, when the row says
    value: str | None = None  # a literal value that the row passes
    choices: Choices | None = None  # those that its `cmd` lists

    @property
    def stems(self) -> frozenset[str]:
        return stems(self.name.text)

    def __str__(self) -> str:
        """The subject as a user would type it."""
        return f"{self.scope} {self.name.text}" if " " in self.scope else self.name.text


def plain(markup: str) -> str:
    """A sheet's inline Markdown as the readers would give it."""
    return tidy(LINK.sub(r"\1", INLINE_CODE_TAG.sub("`", markup)).replace("**", ""))


def subjects_of(
    cmd: str, programs: Sequence[str], usages: Mapping[str, Usages] | None = None, roughly: bool = False
) -> list[Subject]:
    """The subjects of a row's cmd. One with no name in it gives a concept.

    With `usages`, by program, a command line is read as that program would read it.
    """
    text = PROMPT.sub("", tidy(INLINE_CODE_TAG.sub("", cmd).replace("`", "") or cmd))
    text = ARROW.split(text)[-1]  # that the old name is absent is no fault
    if text.isascii() and not any(map(str.isalnum, text)) and len(text.split()) > SYMBOL_KEYS:
        return [Subject(Name(Type.CONCEPT, text))]
    subjects: list[Subject] = []
    commands = commands_in(text, programs, roughly)
    for command, following in zip(commands, [*commands[1:], None], strict=False):
        subjects += _of_command(text, command, (usages or {}).get(command.program, {}))
        rest = text[(command.arguments or [command.name])[-1].end : following.name.start if following else None]
        tokens, last = TOKEN.findall(rest), (command.arguments or [command.name])[-1]
        is_piped = tokens[:1] == ["|"] and last.is_literal and not (WORD.fullmatch(last.text) or "| -" in rest)
        if tokens and tokens[0] in (*JOINTS, ",") and not is_piped:  # `tool log list | clear`
            _add_pieces(tokens[1 : -1 if following else None], subjects)
    if not commands and not ("://" in text and WORD.fullmatch(text.partition(" ")[0])):
        _add_pieces(TOKEN.findall(respell_chords(text) if not text.startswith("-") else text), subjects)
    return list(dict.fromkeys(subjects)) or [Subject(Name(Type.CONCEPT, text or cmd))]


def names_in_prose(markup: str, programs: Sequence[str]) -> list[Subject]:
    """The subjects that a lede or a note names beyond doubt."""
    literals = CODE_SPAN.findall(plain(markup))
    found = (subject for literal in literals for subject in subjects_of(literal, programs, roughly=True))
    return list(dict.fromkeys(s for s in found if s.name.type is not Type.CONCEPT and is_distinctive(s.name)))


def is_surely_ours(name: Name, programs: Sequence[str]) -> bool:
    if name.type is Type.VARIABLE:
        return name.text.lower().startswith(tuple(f"{program}_" for program in programs))
    return name.type in (Type.FLAG, Type.COMMAND, Type.SLASH, Type.KEY)


def _of_command(text: str, command: Invocation, usages: Usages) -> list[Subject]:
    """Each option under the command that it is passed to; with no option, the command. And the variables set for it."""
    found = match(command, usages)
    values = (value for passed in found.options for value in passed.values if passed.option)
    not_ours = {*found.foreign, *(value for value in values if value.text.startswith("-"))}
    in_full: dict[int, list[str]] = {}  # by offset: "-xf" is -x and -f, and "--verb" is --verbose
    for word, option, _ in found.options:
        if option and text[word.start : word.end].lstrip("-") not in (name.lstrip("-") for name in option.names):
            in_full.setdefault(word.start, []).append(word.text if word.text in option.names else option.name)
    subjects: list[Subject] = []
    tokens: list[str] = []
    for word in (word for word in command.arguments if word not in not_ours):
        if word in found.steps:
            subjects += _flags(tokens, " ".join([command.program, *found.path[: found.steps.index(word)]]))
            tokens = []
        else:
            tokens += in_full.get(word.start) or [text[word.start : word.end]]
    subjects += _command_line(Type.COMMAND, [" ".join([command.program, *found.path]), *tokens])
    variables = [Subject(name, command.program) for word in command.variables for name in names_in(word.text)[:1]]
    variables = [each for each in variables if each.name.type is Type.VARIABLE]
    if variables and not command.arguments:
        return [each._replace(scope="") for each in variables]
    return variables + subjects


def _add_pieces(tokens: list[str], subjects: list[Subject]) -> None:
    for piece in _pieces(tokens):
        if not _continues(piece, subjects):
            subjects += _subjects_of_piece(piece, subjects[-1].scope if subjects else "")


def _pieces(tokens: list[str]) -> Iterator[list[str]]:
    piece: list[str] = []
    for number, token in enumerate(tokens):
        joint = token in JOINTS and piece and number < len(tokens) - 1
        comma = token.endswith(",") and len(token) > 1 and not token.endswith("+,")
        if not joint:
            piece.append(token.removesuffix(",") if comma else token)
        if joint or comma:
            yield piece
            piece = []
    if piece:
        yield piece


def _continues(piece: list[str], subjects: list[Subject]) -> bool:
    """Whether a piece only continues the last subject, in which case `subjects` is updated with it.

    This takes in the later words of `tool mcp add | remove` and `--mode a | b`, and drops a pipe's other half.
    """
    if not subjects or not WORD.fullmatch(piece[0]):
        return False
    last = subjects[-1]
    if last.name.type in (Type.COMMAND, Type.SLASH) and " " in last.name.text:
        parent = last.name.text.rpartition(" ")[0]
        if piece[0] not in FILTERS and not any(FLAG.match(word) or word[0] in "'\"." for word in piece):
            subjects.append(Subject(Name(last.name.type, f"{parent} {piece[0]}")))
        return True
    if last.name.type is Type.FLAG and not last.scope and len(piece) == 1 and (last.value or last.choices):
        values = last.choices.values if last.choices else (last.value or "",)
        subjects[-1] = last._replace(value=None, choices=Choices((*values, piece[0]), Firmness.LABELLED))
        return True
    return bool(last.scope) or last.name.type is Type.COMMAND


def _subjects_of_piece(piece: list[str], scope: str) -> list[Subject]:
    first, text = piece[0], ASIDE.sub("", " ".join(piece))
    if FLAG.match(first.lstrip("[")):
        return _flags(piece, scope)
    found = names_in(first)
    if found and found[0].type is Type.SLASH:
        return _command_line(Type.SLASH, piece)
    if found and found[0].type is Type.VARIABLE and len(piece) > 1:  # DEBUG=1 make
        return [Subject(found[0])]
    has_flags = any(word.startswith("--") for word in piece[1:])  # some other program's
    if has_flags and "://" not in text and not first.startswith("$("):
        return _flags(piece[1:], "" if is_path(first) else first)
    return _named(text)


def _named(text: str) -> list[Subject]:
    """Keys, a variable, a path, a setting or a value; failing those, a concept."""
    keys = [key_named(word) for word in ([text] if key_named(text) else re.split(r" |(?<=[^+])/(?=.)", text))]
    if all(keys) and not (text.islower() and text.isalpha() and len(text) > 1 and text not in ("esc", "tab", "enter")):
        return [Subject(Name(Type.KEY, key)) for key in keys if key]
    if "|" in text and " " not in text:
        return [subject for part in text.split("|") if part for subject in _named(part)]
    found = names_in(text) or (names_in(unquote(text)) if " " not in text else [])
    if not found or found[0].type is Type.COMMAND:
        symbol = text[0] in "@!#?" and (text[1:2] in "<[ " or WORD.match(text, 1))  # @file, !command
        return [Subject(Name(Type.CONCEPT, text), value=text[0] if symbol else None)]
    value = unquote(assigned[1]) if (assigned := ASSIGNMENT.fullmatch(text)) else ""
    return [Subject(found[0], value=value if VALUE.fullmatch(value) else None)]


def _command_line(kind: Type, tokens: list[str]) -> list[Subject]:
    paths, used = [tokens[0]], 1
    while used < min(len(tokens), 6) and len(paths) == 1 and WORDS.fullmatch(tokens[used]):
        paths = [f"{paths[0]} {word}" for word in tokens[used].split("|")]
        used += 1
    passed = [token for token in tokens[used:] if not token.startswith("[")]
    flags = _flags(passed, paths[0]) if kind is Type.COMMAND else []
    return flags or [Subject(Name(kind, path)) for path in paths]


def _flags(tokens: list[str], scope: str) -> list[Subject]:
    subjects = []
    for token, following in pairwise([*tokens, ""]):
        if token == "--":
            break  # the rest is another program's
        if not FLAG.match(token.lstrip("[")):
            continue
        written, _, argument = ATTACHED_NUMBER.sub(r"\1=", token).partition("=")
        argument = argument or ("" if FLAG.match(following) and not following[1:].isdigit() else following)
        choices = None if argument.startswith(("'", '"')) else choices_in_signature(argument)
        if choices and (argument.startswith("<") or "…" in argument or "..." in argument):
            choices = choices._replace(firmness=Firmness.LOOSE)  # <id|name> may be two placeholders
        value = argument if VALUE.fullmatch(argument) else None
        subjects += [Subject(name, scope, value, choices) for name in flags_in(written.replace("/", " "))]
    return subjects
