"""In running text, a row is a sentence that names something of the tool, with those that carry on from it."""

import re
from collections.abc import Iterator

from pipeline.patterns import regex
from pipeline.read.keys import KEY_SEQUENCE
from pipeline.read.names import FLAG, Type, is_distinctive, names_in
from pipeline.read.words import COMMON, any_of
from pipeline.sheets.blocks import SheetBlock
from pipeline.sheets.entries import RowSpans
from pipeline.sheets.program import Owners
from pipeline.sheets.spans import Span

# The space in "Fire it. Then wait". Code and "e.g." are stepped over.
SENTENCE_END = regex(r"(`[^`]*`|\b(?:e\.g|i\.e|vs)\. )|(?:(?<=[.!?])|(?<=[.!?][\")])) +")
# The start of a sentence that goes on from the last: "It is slow.", "By default"
CARRIES_ON = regex(r"(?:It|Its|This|That|They|These|Note|Defaults?|The default|By default|Otherwise|Without it)\b")
LINK = regex(r"\]\([^()]*\)|<?https?://\S+")  # a link's target: "[the docs](cli.md)", "https://example.com"
# A code span, a chord, or any other word
WORD = regex(rf"`([^`]+)`|(?i:{KEY_SEQUENCE.pattern})|(?:<[^<>\s]+>|[^\s`,;()\[\]\"“”*])+")
PLAIN_WORD = regex(r"[a-z][a-z\d-]*")  # could be a subcommand: "cherry-pick"
SETTING = regex(r"[a-z]+(?:[A-Z][a-z\d]\w*|(?:[._][a-zA-Z]\w+)+)")  # maxTurns, ui.theme, max_turns
# Before and after a name that the sentence does not claim for today
BYGONE = any_of(
    r"\b(?:old(?:er)?|former(?:ly)?|legacy|previous(?:ly)?|replace[sd]|removed|renamed from|used to be|no|not an?)"
    r" (?:the )?(?:old(?:er)? )?$"
)
# After the name: " was removed", " does not exist"
GONE = any_of(
    r"^\W*(?:\w+ )?(?:was|were|has been|used to|is no longer|no longer)\b",
    r"^[^.]{0,60}\b(?:does(?: not|n['’]t)|do(?: not|n['’]t)) (?:appear|exist\W*$)",
)
# Text with none of these holds no name but a program's: "`", "--a", "a/b", "Ctrl+C", "^C", "a.b", "aB", "F1", ...
SIGN_OF_A_NAME = regex(
    r"[`/\\+^_$~{]|(?<!\w)-|\.\w|[a-z][A-Z]|[A-Z][A-Z\d-]|(?:[Cc]trl|[Aa]lt|[Ss]hift|[Cc]md)-|[^ -~]"
)
MOST_SUBCOMMANDS = 2
NEARBY = 200  # characters around a name


def in_prose(block: SheetBlock, text: Span, owners: Owners, in_anothers_chapter: bool) -> Iterator[RowSpans]:
    if not SIGN_OF_A_NAME.search(text.text) and not any(program in text.text for program in owners.ours):
        return
    found: list[tuple[list[Span], list[str]]] = []  # each row's sentences, and their names
    is_anothers = in_anothers_chapter or owners.is_mostly_anothers  # whose flags these are, until a command says
    is_open = False
    for sentence in filter(None, text.split(SENTENCE_END)):
        names, is_anothers = _names_in(LINK.sub(" ", sentence.text), owners, is_anothers)
        if is_open and CARRIES_ON.match(sentence.text):
            found[-1][0].append(sentence)
            found[-1][1].extend(names)
        elif is_open := bool(names) and not sentence.text.endswith("?"):
            found.append(([sentence], names))
    for sentences, names in found:
        whole = Span.joined(sentences)
        yield RowSpans(block, whole, whole, (whole.start, whole.end), whole.end, names=tuple(dict.fromkeys(names)))


def _names_in(sentence: str, owners: Owners, is_anothers: bool) -> tuple[list[str], bool]:
    """The tool's names in a sentence, and whether the last command in it was another program's."""
    names: list[str] = []
    found = list(WORD.finditer(sentence))
    for number, match in enumerate(found):
        word, name = match[1] or match[0].rstrip(".:!?"), None
        if word.isalpha() and word[1:].islower() and word not in owners.known:  # most words of a sentence
            continue
        if owners.is_ours(word) and word[0] != "$":
            is_a_noun = sentence[: match.start()].lower().endswith(("the ", " a ", " an "))  # "the tool binary"
            rest = "" if is_a_noun else sentence[match.start() + len(word) :]
            is_anothers, name = False, word if match[1] else _command(word, rest)
        elif owners.is_anothers(word) or (word in owners.others and _runs_to_a_flag(found[number + 1 :])):
            is_anothers = True
        elif FLAG.match(word):
            name = None if is_anothers or (not match[1] and word[1:2].isdigit()) else word
        elif _is_a_name(word, bool(match[1])):
            name = word
        if name and name not in owners.ours and not is_bygone(sentence, match):
            names.append(name)
    return names, is_anothers


def _command(program: str, rest: str) -> str:
    """The longest command that a program's name and the `rest` of its sentence can make.

    Without backticks, only the sources can tell where it really ends.
    """
    words = [program]
    for word in rest.split(" ")[1 : 1 + MOST_SUBCOMMANDS] if rest.startswith(" ") else ():
        bare = word.rstrip(".,;:)")
        is_a_verb = bare.endswith("ed") or (bare.endswith("s") and len(words) > 1)
        if not PLAIN_WORD.fullmatch(bare) or bare in COMMON or is_a_verb:
            break
        words.append(bare)
        if bare != word:
            break
    return " ".join(words)


def _runs_to_a_flag(following: list[re.Match[str]]) -> bool:
    for word in (match[0] for match in following[:4]):
        if FLAG.match(word) or word in COMMON:
            return word not in COMMON
    return False


def _is_a_name(word: str, is_marked: bool) -> bool:
    found = names_in(word)
    if not found or found[0].type is Type.COMMAND or not is_distinctive(found[0]):
        return False
    if found[0].type is Type.PATH:
        return is_marked or word[0] in "~$" or "." in word[1:] or (word[0] == "." and "/" in word)
    if found[0].type is Type.KEY:
        return "+" in word or is_marked
    return found[0].type is not Type.WORD or is_marked or bool(SETTING.fullmatch(word))


def is_bygone(sentence: str, name: re.Match[str]) -> bool:
    return bool(BYGONE.search(sentence[: name.start()][-NEARBY:]) or GONE.match(sentence[name.end() :][:NEARBY]))
