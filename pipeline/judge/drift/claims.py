"""Whether a change that is tied to a row bears on what the row says. One that does not is listed as `other-change`.

A row's claims are its subjects, the literals that it quotes, and the clauses of its description.
"""

import re
from collections.abc import Mapping

from pipeline.bind.binding import Binding
from pipeline.bind.ties import Tie
from pipeline.diff.changes import Change, Event, titles_changed
from pipeline.diff.compare import Diff
from pipeline.patterns import regex
from pipeline.read.facts.deprecation import QUALIFIES, RESTRICTS
from pipeline.read.heads import CODE_SPAN
from pipeline.read.lazy import lazy
from pipeline.read.names import Type
from pipeline.read.passages import HEADING, VALUE
from pipeline.read.statements import Statement, stems_of
from pipeline.read.words import any_of, squash, stems

SHORT_ENTRY = 8  # sentences; in so few, each speaks of the subject as a whole
TELLING = 0.2  # the share of a row's words from which a sentence speaks of what the row says
BACKED = 0.5  # the share of a clause's words that a sentence on the row's subject must have to back it
BACKED_FROM_AFAR = 0.6  # the same, for a sentence that does not name the subject
UNFAMILIAR = 0.3  # the share of new words that a second entry may have, and still only repeat the first
FEWEST = 3  # words that such a sentence must share with a longer clause
# What can limit a claim: "not", "unless", "if", "instead"
LIMITS = any_of(RESTRICTS.pattern, r"\b(?:not|no|without|if|instead|however|but|default|preceden|overrid)|n't\b")
AN_EXAMPLE = regex(r"\W*(?:examples?:|for example\b|e\.g\.)", re.IGNORECASE)  # "Example: `tool run a`"


def bearing_ties(then: Binding, now: Binding, diff: Diff, ties: Mapping[Change, Tie]) -> dict[Change, Tie]:
    """Those of a row's ties whose changes bear on its claims."""
    claims = Claims(then, now, diff)
    return {change: tie for change, tie in ties.items() if claims.is_borne_on(change, tie)}


def _is_an_example(change: Change) -> bool:
    return all(s.is_code or s.label == "example" or AN_EXAMPLE.match(s.text) for s in change.statements)


class Claims:
    """What a row says, and what backed it then and backs it now."""

    def __init__(self, then: Binding, now: Binding, diff: Diff) -> None:
        self._row, self._then, self._diff = now.row, then, diff
        mentions = [mention for subject in now.subjects for mention in subject.mentions]
        on_topic = (s for s in mentions if not s.is_code and self._then.share_of(s.stems) >= TELLING)
        self._said = stems_of([*then.own, *then.support])
        self._still_said = stems_of([*now.own, *now.support, *on_topic])
        self._naming = {*mentions, *(mention for subject in then.subjects for mention in subject.mentions)}
        self._naming_now = [*now.own, *mentions]
        self._is_a_concept = any(subject.name.type is Type.CONCEPT for subject in now.row.subjects)
        self._has_prose = any(statement.prose and not statement.is_code for statement in now.own)

    def _is_near(self, change: Change, tie: Tie) -> bool:
        """Whether a change is close enough to the row to be weighed at all.

        It is if it lies in the row's entry, names its subject, or alters a sentence that states one of its claims.
        """
        if tie in (Tie.ENTRY, Tie.CLAIM, Tie.NOTE) or not self._naming.isdisjoint(change.statements):
            return True
        if self._lost(change) & self._row.quoted:
            return True
        if not self._then.has_entries and self._then.share_of(change.old_stems | change.new_stems) >= TELLING:
            return True
        said, clauses = change.old_stems or change.new_stems, self._row.clauses
        return any(len(said & each) >= max(min(FEWEST, len(each)), BACKED_FROM_AFAR * len(each), 2) for each in clauses)

    def is_borne_on(self, change: Change, tie: Tie) -> bool:
        if not self._is_near(change, tie):
            return False
        if change.event is Event.MOVED:
            return self._moves_its_meaning(change)
        if change.event is Event.REORDERED:
            return not _is_an_example(change) or tie is Tie.ENTRY
        if tie is Tie.CLAIM:
            return True
        if tie is Tie.NOTE:  # a limit that has gone matters to a row that repeats it
            return bool(change.now or change.old_stems & self._row.stems)
        if all(statement.label == HEADING for statement in change.statements):
            return QUALIFIES.findall(change.old_text) != QUALIFIES.findall(change.new_text)
        if _is_an_example(change):
            return self._is_more_than_an_example(change, tie)
        return self._in_its_entry(change) if tie is Tie.ENTRY else self._from_afar(change, tie)

    def closest_first(self, ties: Mapping[Change, Tie]) -> list[Change]:
        """The tied changes, sorted by how much they bear on the row.

        Taking the row's words away counts most, then being about them. A change in the row's entry or to one of its
        claims counts double, and a change to an example half.
        """

        def bearing(change: Change) -> float:
            weights, is_own = self._then.weights, ties[change] <= Tie.CLAIM
            differing = weights.share(change.old_stems ^ change.new_stems)
            topic = weights.share(change.old_stems | change.new_stems) + change.limits / 4 + is_own / 10
            taken = weights.share(self._lost(change))
            return (2 * taken + differing + topic) * (1 + is_own) / (1 + _is_an_example(change))

        return sorted(ties, key=bearing, reverse=True)

    def _lost(self, change: Change) -> frozenset[str]:
        """The row's words that the change took away, and that its backing no longer has."""
        return (change.old_stems & self._row.stems) - change.new_stems - self._still_said

    def _could_limit(self, change: Change) -> bool:
        """Whether the change brings a negation, a condition, an exception or a fact.

        Any change counts if the row says "only" or "all", or gives a whole list.
        """
        brings = len(LIMITS.findall(change.new_text)) > len(LIMITS.findall(change.old_text))
        return brings or self._row.is_closed or any(s.values or s.standing or s.label == VALUE for s in change.now)

    def _in_its_entry(self, change: Change) -> bool:
        if self._lost(change):
            return True
        if not change.then and self._is_known(change):
            return False
        if change.limits:
            return True
        if change.then and self._is_followed and self._only_drops_words(change):
            return False
        if self._is_short(change.statements[0]):
            return True
        if change.then:
            return self._then.share_of(change.old_stems) >= TELLING or bool(change.now and not self._is_followed)
        return self._could_limit(change) or self._then.share_of(change.new_stems) >= 2 * TELLING

    def _from_afar(self, change: Change, tie: Tie) -> bool:
        own = {subject.name for subject in self._row.subjects}
        is_about_it = any(s.first_name in own or (s in self._naming and not s.first_name) for s in change.statements)
        if is_about_it and (change.limits or (change.now and self._could_limit(change))):
            return True
        if not change.then:
            return self._then.share_of(change.new_stems) >= TELLING and self._could_limit(change)
        if self._lost(change) & self._row.quoted:
            return True
        brings_a_value = not set(CODE_SPAN.findall(change.new_text)) <= set(CODE_SPAN.findall(change.old_text))
        stands_in = not self._then.has_entries and tie is Tie.SUPPORT  # for the entry that the row lacks
        is_altered = stands_in or self._lost(change) or (change.now and (change.limits or brings_a_value))
        return bool(is_altered) and self._then.share_of(change.old_stems) >= TELLING

    def _is_more_than_an_example(self, change: Change, tie: Tie) -> bool:
        """Whether the row repeats what the example lost, or has no prose to rest on."""
        if change.then and not self._has_prose and tie is Tie.ENTRY and change.old_stems != change.new_stems:
            return True
        if " " in self._row.cmd and (cmd := squash(self._row.cmd)) in squash(change.old_text):
            return not any(cmd in statement.squashed for statement in self._naming_now)
        lost = self._lost(change)
        return bool(lost & self._row.quoted) or (tie is Tie.ENTRY and self._then.weights.share(lost) >= TELLING)

    def _only_drops_words(self, change: Change) -> bool:
        """Whether the change only drops words, or brings only words that its backing already had."""
        old, new = (LIMITS.findall(text.lower()) for text in (change.old_text, change.new_text))
        if change.then[0].is_head or self._row.is_closed or (change.now and old != new):
            return False
        gained = change.new_stems - change.old_stems
        return bool(change.old_stems - change.new_stems) and gained <= self._said

    def _is_known(self, change: Change) -> bool:
        """Whether the added text is part of a second entry that says what the first did, or what the row does."""
        added = change.now[0]
        if not (self._then.own and change.is_whole_entry) or added.values:
            return False
        entry = stems_of(self._diff.source_of(added).statements_of(added.passage))
        is_familiar = len(entry - self._said - self._row.stems) <= UNFAMILIAR * len(entry)
        agrees = not LIMITS.search(added.text) and (is_familiar or self._then.weights.share(entry) >= BACKED_FROM_AFAR)
        return change.new_stems <= self._said or (agrees and (added.is_head or "`" not in added.text))

    def _is_short(self, statement: Statement) -> bool:
        """Whether the statement is in a short entry, or in the mentions that stand in for an entry."""
        if self._is_a_concept and statement.passage.names:  # another name's entry, in the chapter that the row rests on
            return False
        if not statement.passage.signature:
            return not self._then.has_entries
        entry = self._diff.source_of(statement).statements_of(statement.passage)
        return sum(not each.is_code for each in entry) <= SHORT_ENTRY

    @lazy
    def _is_followed(self) -> bool:
        """Whether each clause of the row had a statement that backed it, so that the loss of one would be seen."""
        backing, clauses = [*self._then.own, *self._then.support], self._row.clauses
        are_backed = (any(len(each & s.stems) >= BACKED * len(each) for s in backing) for each in clauses)
        return bool(clauses) and all(are_backed)

    def _moves_its_meaning(self, move: Change) -> bool:
        """Whether moving a statement has changed its meaning for the row.

        It has if the statement is in another entry or under another lead-in, or if its headings now limit it or no
        longer back the row.
        """
        then, now = move.then[0], move.now[0]
        titles = titles_changed(then, now)
        if any(map(QUALIFIES.search, titles)):
            return True
        if not titles or (then.passage.names != now.passage.names and not then.is_head):
            return not then.is_code
        left = stems(" ".join(title for title in titles if title in then.passage.trail))
        return bool((left & self._row.stems) - self._still_said - stems(" ".join(now.passage.trail)))
