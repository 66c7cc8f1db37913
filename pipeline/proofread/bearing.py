"""Each changed passage, with the few rows that it could make wrong although they do not rest on it."""

import math
from collections import defaultdict
from collections.abc import Collection, Sequence
from itertools import accumulate

from pydantic import BaseModel

from pipeline.bind.row import NOT_MEANT
from pipeline.bind.support import WordIndex
from pipeline.diff.changes import Change, Event
from pipeline.diff.compare import Diff, diff_of
from pipeline.judge.rule_findings import digest
from pipeline.model.source import Role
from pipeline.proofread.excerpts import PASSAGE, around
from pipeline.proofread.news import Changed, RowNews, as_changed
from pipeline.proofread.quotes import place_of
from pipeline.read.mentions import mentions
from pipeline.read.passages import Passage
from pipeline.read.sources import Source, Sources, indexed
from pipeline.read.statements import Statement
from pipeline.read.words import stems, words
from pipeline.snapshots.archive import Archive
from pipeline.snapshots.cache import digest_of
from pipeline.snapshots.then_and_now import compare_all

ROWS = 4  # for one passage
LONGEST = 1500  # characters of one passage's changes; of more, those that are most like the rows are shown
# A row that is not named must share this many words with the change, and reach this score
FEWEST_WORDS, ENOUGH = 2, 0.3
NAMED = 0.5  # what it adds that the change names the row's subject
UNCHANGED, CODE = 0.5, 0.6  # what a word counts for that stands there then and now; and a change to a mere example
CLAUSE = 4  # rare words. Sharing so many scores 1 in a short row, and less in a long one, which shares more by chance
EXAMPLE = 200  # characters; so much added code, and nothing else, is a new example and no new fact
LOOK_AROUND = 20  # statements of a passage that are tried, to find what has become of it
CROWD = 50  # a word that so many rows have picks none of them


class Bearing(BaseModel, frozen=True):
    state: str  # a digest of the passage as it reads today
    changes: list[Changed]
    passage: str  # today's text around them, if there is more of it
    rows: list[int]  # by number, likeliest first
    score: float  # of the first


def bearings_for(archive: Archive, news: list[RowNews], withheld: Sequence[str]) -> list[Bearing]:
    """Each passage that has changed since the last `verify`, with the rows that it may bear on, likeliest first."""
    then, now, texts = compare_all(archive)
    if then is now:
        return []
    inputs = digest_of([(w.row.cmd, w.row.desc, w.pages, w.readings) for w in archive.rows], news, withheld)

    def work() -> list[Bearing]:
        diff, rows = diff_of(then, now), _RowIndex(archive, news)
        found = (_bearing(state, changes, diff, rows) for state, changes in _by_passage(diff, withheld).items())
        return sorted(filter(None, found), key=lambda bearing: -bearing.score)

    return archive.cache.results(list[Bearing], texts + inputs, {"": work})[""]


def _by_passage(diff: Diff, withheld: Collection[str]) -> dict[str, list[Change]]:
    """The changes, grouped by a digest of their passage. A passage that several sources share is asked about once."""
    cited = {source.name for source in diff.now}.difference(withheld)
    groups: dict[Passage, list[Change]] = defaultdict(list)
    for change in diff.real:
        is_open = all(statement.source in cited for statement in change.statements)
        if is_open and change.event is not Event.MOVED and not change.statements[-1].passage.is_title:
            groups[_anchor(change, diff).passage].append(change)
    found: dict[str, list[Change]] = defaultdict(list)
    for passage, changes in groups.items():
        added_code = [each.new_text for each in changes if not each.then and each.now[0].is_code]
        if len(added_code) < len(changes) or len("".join(added_code)) < EXAMPLE:
            found[digest(_anchor(changes[0], diff).origin.side, *words(passage.text))] += changes
    return found


def _anchor(change: Change, diff: Diff) -> Statement:
    """A statement of today's passage in which the change lies; or the old one, if the passage is gone."""
    if change.now:
        return change.now[0]
    lost = change.then[0]
    near = diff.source_of(lost).statements_of(lost.passage)[:LOOK_AROUND]
    return next(filter(None, map(diff.successor, near)), lost)


def _still_there(change: Change, diff: Diff) -> Statement | None:
    """The change's `_anchor` or, if its passage is gone, the statement most like it in the same source today."""
    if diff.source_of(anchor := _anchor(change, diff)) in diff.now:
        return anchor
    source = next(source for source in diff.now if source.name == change.source)
    return next(iter(_words_of(source).most_like(change.old_stems, 1)), None)


@indexed
def _words_of(source: Source) -> WordIndex:
    return WordIndex(Sources(source.program, [source]))


class _RowIndex:
    """The rows by their words. A word weighs more the fewer rows have it."""

    def __init__(self, archive: Archive, news: list[RowNews]) -> None:
        self._archive, self._news = archive, news
        self.stems = [stems(f"{NOT_MEANT.sub(' ', each.row.cmd)} {each.row.prose}") for each in archive.rows]
        self._holders: dict[str, list[int]] = defaultdict(list)
        for number, own in enumerate(self.stems):
            for stem in own if news[number].names else ():
                self._holders[stem].append(number)

    def scores(self, changes: list[Change]) -> dict[int, float]:
        """The score of each row that these changes could bear on, by the row's number."""
        said = frozenset().union(*(change.old_stems | change.new_stems for change in changes))
        rare = (found for stem in said if len(found := self._holders.get(stem, [])) <= CROWD)
        scores = {number: self._score(number, changes) for number in sorted(set().union(*rare))}
        return {number: score for number, score in scores.items() if score >= ENOUGH}

    def _score(self, number: int, changes: list[Change]) -> float:
        own, best, clause = self.stems[number], 0.0, CLAUSE * math.log(1 + len(self.stems))
        names = [name for name in self._news[number].names if name.text not in self._archive.program.names]
        for change in (change for change in changes if self._is_news(change, number)):
            shared = own & (change.old_stems | change.new_stems)
            differing = shared & (change.old_stems ^ change.new_stems)
            placed = own & stems(place_of(change.statements[-1])) - shared
            is_named = any(mentions(statement, name) for statement in change.statements for name in names)
            if is_named or (differing and len(shared | placed) >= FEWEST_WORDS):
                weight = self._weight(differing) + UNCHANGED * self._weight(shared - differing | placed)
                score = weight / math.sqrt(clause * max(self._weight(own), clause)) + NAMED * is_named
                best = max(best, score * (1 if any(s.prose for s in change.statements) else CODE))
        return best

    def _is_news(self, change: Change, number: int) -> bool:
        """Whether the row cites the change's source, was not confirmed on its new text, and is not shown it anyway."""
        row, kept = self._archive.rows[number], self._archive.kept[change.source]
        is_cited = change.source in row.pages or kept.role is Role.HELP
        is_read = kept.text and (row.readings or {}).get(change.source) == kept.text.digest
        return is_cited and not is_read and digest(change.key) not in self._news[number].shown

    def _weight(self, some: frozenset[str]) -> float:
        return math.fsum(math.log(1 + len(self.stems) / len(self._holders[stem])) for stem in some)


def _bearing(state: str, changes: list[Change], diff: Diff, index: _RowIndex) -> Bearing | None:
    if not (scores := index.scores(changes)):
        return None
    rows = sorted(scores, key=lambda number: -scores[number])[:ROWS]
    like = frozenset().union(*(index.stems[number] for number in rows))
    distinct = list({change.key: change for change in reversed(changes)}.values())[::-1]
    likeliest = sorted(distinct, key=lambda change: -len(like & (change.old_stems | change.new_stems)))
    sizes = accumulate(len(change.old_text) + len(change.new_text) for change in likeliest)
    kept = {likeliest[0], *(change for change, size in zip(likeliest, sizes, strict=True) if size <= LONGEST)}
    if not (anchor := _still_there(likeliest[0], diff)):
        return None  # there are no words with which to dispute a row
    said, excerpt = around(anchor, diff.source_of(anchor), like, PASSAGE)
    passage = "" if {statement for change in kept for statement in change.now}.issuperset(said) else excerpt.text
    shown = as_changed(change for change in distinct if change in kept)
    return Bearing(state=state, changes=shown, passage=passage, rows=rows, score=scores[rows[0]])
