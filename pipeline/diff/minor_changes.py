"""Changes that seem to say nothing new, with no proof of it. They are listed to be read, but are tied to no row."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator

from pipeline.diff.changes import Change
from pipeline.diff.proofs import column_of
from pipeline.read.facts.arguments import same_signature, type_in
from pipeline.read.facts.values import agree, respell_quantities, unquote, value_of
from pipeline.read.heads import CODE_SPAN
from pipeline.read.keys import key_named
from pipeline.read.names import PROMPT
from pipeline.read.stamps import is_stamp
from pipeline.read.statements import VARIABLE, Statement, padded
from pipeline.read.words import signs_in, squash, word_set, words

# Labels and links between facts, which come and go with a passage's layout
FILLER = word_set(
    "description type default value option choice possible and or is are to of alia aliase note usage example "
    "string boolean bool number integer int array object"
)
MOST_PIECES = 200  # statements to try as parts of another
SHORT_CELL = 3  # words; a value or a tick, which means something only in its column
COLUMN = 3  # entries of one source that must gain the same kind of fact, for that to be a new habit of the source


class Wording:
    """Some statements, ready to be asked whether they seem to say what another does."""

    def __init__(self, statements: Collection[Statement], explained: Collection[str] = ()) -> None:
        """`explained` are values that count as said, though no statement has them."""
        self._text = squash(" ".join([*(statement.text for statement in statements), *explained]))
        self._words = padded(" ".join(statement.words for statement in statements).split())
        self._rests = padded(" ".join(statement.rest for statement in statements).split())
        self._values = {"", *map(value_of, (*explained, *(v for s in statements for v in s.values)))}
        self._longest = sorted(statements, key=lambda other: -len(other.rest))[:MOST_PIECES]
        self._has_a_default = bool(explained) or any(s.default or "default" in s.words for s in statements)

    def says(self, statement: Statement) -> bool:
        if statement.is_code:
            return squash(PROMPT.sub("", statement.text)).rstrip("\\,") in self._text
        if statement.default and value_of(statement.default.written) and not self._has_a_default:
            return False
        return self._has_words_of(statement) and all(map(self._has_literal, CODE_SPAN.findall(statement.text)))

    def _has_literal(self, literal: str) -> bool:
        """Whether these statements have a code span's text. A key or a quantity passes, as it has many spellings."""
        has_spellings = key_named(literal) or respell_quantities(literal) != literal
        return bool(has_spellings) or value_of(literal) in self._values or squash(unquote(literal)) in self._text

    def _has_words_of(self, statement: Statement) -> bool:
        """Whether they have it word for word, or have its values and the rest of it, whole or in pieces."""
        if statement.words in self._words or not statement.words.strip():
            return True
        if not all(
            value_of(value) in self._values or padded(words(value)) in self._words for value in statement.values
        ):
            return False
        left = "" if statement.rest in self._rests else statement.rest
        for piece in (piece for other in self._longest for piece in (other.rest, other.words)):
            if piece in left and not FILLER.issuperset(piece.split()):
                left = left.replace(piece, " ")
        return FILLER.issuperset(left.split())


def is_minor(change: Change, old: Wording, new: Wording) -> bool:
    """Whether a change seems to say nothing new. `old` and `new` are all that changed in its entry or chapter."""
    if all(statement.is_pointer for statement in change.statements):
        return True
    if not (change.then and change.now):
        return is_stamp(change.statements[0].text) or (new if change.then else old).says(change.statements[0])
    [was], [is_now] = change.then, change.now
    if was.is_head and is_now.is_head:
        return same_signature(was.passage, is_now.passage)
    return new.says(was) and old.says(is_now) and not _facts_differ(was, is_now)


def _facts_differ(then: Statement, now: Statement) -> bool:
    """Whether two statements give another sign, default, type or tick, as they can with the same words and values."""
    if signs_in(then.text.replace("`", "'")) != signs_in(now.text.replace("`", "'")):
        return True
    if then.default and now.default:
        return not agree(then.default.written, now.default.written)
    old, new = ({kind for word in each.words.split() if (kind := type_in(word))} for each in (then, now))
    if old and new and old != new:
        return True
    is_a_value = max(len(statement.words.split()) for statement in (then, now)) <= SHORT_CELL
    in_cells = then.is_cell and now.is_cell
    return in_cells and (column_of(then) != column_of(now) or (is_a_value and not agree(then.words, now.words)))


def new_columns(changes: Iterable[Change]) -> Iterator[Change]:
    """Of these changes to entries, those by which a source has begun to give defaults, types or variables."""
    alike = defaultdict(list)
    for change in changes:
        sides = change.then, change.now
        old, new = ({kind for statement in side if (kind := _kind_of_fact(statement))} for side in sides)
        was, is_now = ([word for s in side for word in s.rest.split() if word not in FILLER] for side in sides)
        if new and not old and was == is_now:
            alike[change.source, *new].append(change)
    return (change for group in alike.values() if len(group) >= COLUMN for change in group)


def _kind_of_fact(statement: Statement) -> str | None:
    if statement.default:
        return "default"
    return "type" if type_in(statement.text) else "variable" if VARIABLE.search(statement.text) else None
