"""Proofs that one change says nothing new. Those that need the whole diff are in proofs.py."""

import re
from collections.abc import Collection, Iterable
from functools import cached_property

from pipeline.diff.changes import Change, Cosmetic
from pipeline.read.facts.arguments import same_signature, type_in
from pipeline.read.facts.values import NOTHING, SWITCHES, agree, respell_quantities, unquote, value_of
from pipeline.read.heads import CODE_SPAN
from pipeline.read.keys import key_named
from pipeline.read.names import PROMPT
from pipeline.read.stamps import is_stamp, without_stamps
from pipeline.read.statements import VARIABLE, Statement, padded
from pipeline.read.words import SEQUENCE, signs_in, squash, tokens_as_written, word_set, words, words_in_order

# Labels and links between facts, which come and go with a passage's layout
FILLER = word_set(
    "description type default value option choice possible and or is are to of alia aliase note usage example "
    "string boolean bool number integer int array object"
)
PROSE_COLUMNS = word_set("purpose detail meaning action effect summary behavior behaviour what it doe explanation")
PLAIN_VALUES = NOTHING | SWITCHES.keys()  # the same in any case
WORD_BREAK = re.compile(r"(?<=[\w-]) +(?=\w)")  # in code, `log in` is not `login`
MOST_PIECES = 200  # statements to try as parts of another; any beyond can only cause a finding, never hide one
SHORT_CELL = 3  # words; a value or a tick, which means something only in its column
TRAILING_MARK = re.compile(r"[/:.,;]+$|^\$(?=[A-Z])")  # logs/ is logs, and $HOME is HOME


class Wording:
    """Some statements, ready to be asked whether they say what another does."""

    def __init__(self, statements: Iterable[Statement], explained: Collection[str] = ()) -> None:
        """`explained` are values that count as said, though no statement has them."""
        self._statements, self._explained = list(statements), explained

    @cached_property
    def _exact(self) -> set[str]:
        return {statement.squashed for statement in self._statements}

    @cached_property
    def _streams(self) -> tuple[str, str]:
        """All words in a row, with and without facts: where one sentence or cell ends does not matter."""
        full = " ".join(statement.words for statement in self._statements).split()
        rest = " ".join(statement.rest for statement in self._statements).split()
        return padded(full), padded(rest)

    @cached_property
    def _values(self) -> set[str]:
        return {"", *map(value_of, (*self._explained, *(v for s in self._statements for v in s.values)))}

    @cached_property
    def _text(self) -> str:
        return squash(" ".join([*(statement.text for statement in self._statements), *self._explained]))

    @cached_property
    def _longest(self) -> list[Statement]:
        return sorted(self._statements, key=lambda other: -len(other.rest))[:MOST_PIECES]

    @cached_property
    def _has_a_default(self) -> bool:
        return bool(self._explained) or any(s.default or "default" in s.words for s in self._statements)

    def says(self, statement: Statement) -> bool:
        if statement.squashed in self._exact:
            return True
        if statement.is_code:
            return squash(PROMPT.sub("", statement.text)).rstrip("\\,") in self._text
        if statement.default and value_of(statement.default.written) and not self._has_a_default:
            return False
        return self._has_words_of(statement) and self.has_literals_of(statement)

    def has_literals_of(self, statement: Statement) -> bool:
        return all(map(self._has_literal, CODE_SPAN.findall(statement.text)))

    def _has_literal(self, literal: str) -> bool:
        """Whether these statements have a code span's text.

        Case, plurals and signs all count. A key or a quantity always passes, as it has many spellings.
        """
        has_spellings = key_named(literal) or respell_quantities(literal) != literal
        return bool(has_spellings) or value_of(literal) in self._values or _bare(literal) in self._text

    def _has_words_of(self, statement: Statement) -> bool:
        """Whether these statements have another's words.

        They may have it word for word, or have its values and the rest of it, whole or in pieces.
        """
        full, rests = self._streams
        if statement.words in full or not statement.words.strip():
            return True
        if any(value_of(value) not in self._values and padded(words(value)) not in full for value in statement.values):
            return False
        return statement.rest in rests or statement.rest in full or self._has_pieces_of(statement)

    def _has_pieces_of(self, statement: Statement) -> bool:
        """Whether only filler is left of a statement once each of these statements is struck out of it."""
        left = statement.rest
        for piece in (piece for other in self._longest for piece in (other.rest, other.words)):
            if piece in left and not FILLER.issuperset(piece.split()):
                left = left.replace(piece, " ")
        is_a_label = bool(statement.values) or len(statement.words.split()) <= SHORT_CELL
        return FILLER.issuperset(left.split()) and (left != statement.rest or is_a_label)


def is_said_in(statement: Statement, entry: list[Statement]) -> bool:
    """Whether one statement of the entry says as much as this one and no more, whatever facts stand beside it."""
    return any(statement.rest in (other.rest, other.words) for other in entry) and Wording(entry).says(statement)


def _bare(literal: str) -> str:
    return squash(TRAILING_MARK.sub("", unquote(literal)))


def why_cosmetic(change: Change, old: Wording, new: Wording) -> Cosmetic | None:
    """The proof that a change says nothing new, or None.

    `old` and `new` are all the changed statements of the entries or chapters that it lies in.
    """
    then, now = change.then, change.now
    if not (then and now) and is_stamp(change.statements[0].text):
        return Cosmetic.STAMP
    if all(statement.is_pointer for statement in change.statements):
        return Cosmetic.POINTER
    if then and now:
        if then[0].is_head and now[0].is_head:
            return _why_same_head(then[0], now[0])
        if without_stamps(change.old_text) == without_stamps(change.new_text) != change.old_text:
            return Cosmetic.STAMP
        if _changes_column(then[0], now[0]) or _fine_print_differs(change):
            return None
        if squash(change.old_text) == squash(change.new_text):
            return Cosmetic.SPELLING
        if words_in_order(change.old_text) == words_in_order(change.new_text) and _same_literals(then, now):
            return None if facts_differ(then[0], now[0]) else Cosmetic.SPELLING
        if facts_differ(then[0], now[0]):
            return None
    if not (all(map(new.says, then)) and all(map(old.says, now))):
        return None
    return Cosmetic.SPELLING if len(then) == len(now) == 1 and then[0].words == now[0].words else Cosmetic.LAYOUT


def _same_literals(then: tuple[Statement, ...], now: tuple[Statement, ...]) -> bool:
    sides = ((then, Wording(now)), (now, Wording(then)))
    return all(not s.is_code and other.has_literals_of(s) for own, other in sides for s in own)


def _why_same_head(then: Statement, now: Statement) -> Cosmetic | None:
    if then.squashed == now.squashed:
        return Cosmetic.SPELLING
    return Cosmetic.PLACEHOLDER if same_signature(then.passage, now.passage) else None


def _changes_column(then: Statement, now: Statement) -> bool:
    """Whether a cell has moved to a column with another meaning.

    Another name for the column of descriptions, or of defaults, does not count.
    """
    if not (then.is_cell and now.is_cell) or then.label == now.label:
        return False
    is_prose = all(FILLER.issuperset(set(words(s.label)) - PROSE_COLUMNS) for s in (then, now))
    return bool(then.default) != bool(now.default) or not (is_prose or then.default)


def _fine_print_differs(change: Change) -> bool:
    """Whether the two sides differ in case, signs, order or plurals, in a place where that means something."""
    texts = change.old_text, change.new_text
    was, is_now = (
        [text] if side[0].is_code else CODE_SPAN.findall(text)
        for text, side in zip(texts, (change.then, change.now), strict=True)
    )
    if any(map(_differs_as_code, was, is_now)):
        return True
    if SEQUENCE.search(texts[0]) and was != is_now and sorted(was) == sorted(is_now):
        return True
    if signs_in(texts[0].replace("`", "'")) != signs_in(texts[1].replace("`", "'")):
        return True
    old, new = (tokens_as_written(text) for text in texts)
    pairs = zip(old, old[1:], new[1:], strict=False) if len(old) == len(new) else ()  # "Sets" may become "Set"
    return any(_differs_in_form(before, one, other) for before, one, other in pairs)


def _differs_as_code(one: str, other: str) -> bool:
    is_a_letter_recased = len(one) == 1 and one == other.swapcase() != other
    breaks = {len(WORD_BREAK.findall(text)) for text in (one, other)}
    return is_a_letter_recased or (squash(one) == squash(other) and len(breaks) > 1)


def _differs_in_form(before: str, one: str, other: str) -> bool:
    """Whether a word's case or number has changed its sense: `q` to `Q`, 10 MB to 10 Mb, "the log" to "the logs"."""
    if one.lower() == other.lower():
        return one != other and (len(one) == 1 or before.isdigit() or one[0].isdigit())
    return one.isalpha() and other.isalpha() and words(one) == words(other) and not before.isdigit()


def facts_differ(then: Statement, now: Statement) -> bool:
    """Whether two statements give another default, type or tick, as they can even with the same words and values."""
    if then.default and now.default:
        written = {unquote(statement.default.written) for statement in (then, now) if statement.default}
        is_a_name_recased = len(written) > len(cased := set(map(str.lower, written))) and cased.isdisjoint(PLAIN_VALUES)
        return is_a_name_recased or not agree(then.default.written, now.default.written)
    types = [{kind for word in statement.words.split() if (kind := type_in(word))} for statement in (then, now)]
    if all(types) and (types[0] != types[1] or (type_in(then.text) and type_in(now.text))):
        return types[0] != types[1]
    is_short = max(len(statement.words.split()) for statement in (then, now)) <= SHORT_CELL
    if then.is_cell and then.label == now.label and is_short:
        return then.words != now.words and not agree(then.text, now.text)
    return False


def bare_fact(change: Change) -> str | None:
    """The kind of fact that the change adds, if nothing else in it differs."""
    kinds = [{kind for statement in side if (kind := _kind_of_fact(statement))} for side in (change.then, change.now)]
    rests = [
        [word for s in side for word in s.rest.split() if word not in FILLER] for side in (change.then, change.now)
    ]
    return kinds[1].pop() if rests[0] == rests[1] and not kinds[0] and len(kinds[1]) == 1 else None


def _kind_of_fact(statement: Statement) -> str | None:
    if statement.default:
        return "default"
    return "type" if type_in(statement.text) else "variable" if VARIABLE.search(statement.text) else None
