"""Rows have a memory: "then", for a row, is the text of its sources when it was last confirmed."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from datetime import date, datetime
from functools import cached_property
from itertools import takewhile
from typing import NamedTuple

from pipeline.model.finding import Decision
from pipeline.model.review import Action, Review, RowRecord, row_digest
from pipeline.model.sheet import Sheet, SheetRow


class Recalled(NamedTuple):
    row: RowRecord
    readings: dict[str, str]
    review: Review


class Memory:
    """What the reviews, oldest first, add up to."""

    def __init__(self, reviews: Iterable[Review], sheet: Sheet, is_stored: Callable[[str], bool]) -> None:
        """Replay the reviews. `is_stored` tells whether the text with some digest is still to be had."""
        self.reviews = list(reviews)
        self._undoing = [review for review in self.reviews if review.undone]
        self.decisions: dict[str, Decision] = {}
        self._decided_in: dict[str, Review] = {}
        self._history: list[Recalled] = []
        for review in self.reviews:
            self._take(review)
        self._in_sheet = Counter(row_digest(row.cmd, row.desc) for _, _, row in sheet.rows())
        self._by_text: dict[str, list[Recalled]] = defaultdict(list)
        self._gone: dict[str, Recalled] = {}  # rows that have left the sheet, by their cmd and by their description
        usable: dict[int, bool] = {}
        for each in self._history:
            if id(each.readings) not in usable:
                usable[id(each.readings)] = all(map(is_stored, filter(None, each.readings.values())))
            if usable[id(each.readings)]:
                self._by_text[each.row.digest].append(each)
                if each.row.digest not in self._in_sheet:
                    self._gone |= dict.fromkeys(_likenesses(each.row.cmd, each.row.desc), each)

    def _take(self, review: Review) -> None:
        for finding_id in review.undone:
            if decision := self.decisions.pop(finding_id, None):
                since = self._decided_in[finding_id].at
                self._history = [each for each in self._history if not _is_undone(each, decision, since)]
        self.decisions |= review.accepted
        self._decided_in |= dict.fromkeys(review.accepted, review)
        for finding_id in review.retired:
            self.decisions.pop(finding_id, None)
        for seen in review.seen:
            rows = (row.model_copy(update={"confirmed": None}) if _is_ahead(row, review) else row for row in seen.rows)
            self._history += [Recalled(row, seen.readings, review) for row in rows]

    @cached_property
    def readings(self) -> list[Review]:
        """The reviews since the last `verify` in which changes were read."""
        since = takewhile(lambda review: review.action is not Action.VERIFY, reversed(self.reviews))
        return [review for review in since if review.read][::-1]

    @property
    def waiting(self) -> dict[str, str]:
        """The new subjects that had no row at the last `verify` and were not declined, each with its source."""
        return next((review.waiting for review in reversed(self.reviews) if review.action is Action.VERIFY), {})

    def reopened(self, review: Review) -> set[str]:
        """The ids of the findings that have been opened again since that review."""
        return {key for later in self._undoing if later.at > review.at for key in later.undone}

    def of(self, row: SheetRow, section: str) -> Recalled | None:
        """The last record of a row with this very text, if there is one.

        A check that only met the row again, as on another branch, does not count as a later record.
        """
        digest = row_digest(row.cmd, row.desc)
        found = self._by_text.get(digest, [])
        if self._in_sheet[digest] > 1:  # twins in two sections rest on different pages
            found = [each for each in found if each.row.section == section] or found
        reviewed = [each for each in found if each.row.confirmed or each.review.action is not Action.CHECK]
        return next(reversed(reviewed or found[:1]), None)

    def before_edit(self, row: SheetRow) -> Recalled | None:
        """For a row with no record, the record of the row that it has most likely replaced."""
        return next(filter(None, map(self._gone.get, _likenesses(row.cmd, row.desc))), None)

    def history(self, cmd: str, desc: str) -> list[Recalled]:
        return [each for each in self._history if each.row.cmd == cmd or each.row.desc == desc != ""]

    def covers(self, finding_id: str, cmd: str, then: Recalled | None) -> bool:
        """Whether a decision still holds for the row with this cmd.

        A decision on a change is spent once the row's memory has moved on: the same change may come again.
        """
        decided_in = self._decided_in[finding_id]
        is_spent = then and then.review.at >= decided_in.at and then.readings != self._was(then.row, decided_in)
        return cmd in self.decisions[finding_id].rows and not is_spent

    def changes_accepted(self, cmd: str, then: Recalled | None) -> set[str]:
        """The digests of the changes that were shown with the decisions that cover a row."""
        ids = (each for each in self._decided_for.get(cmd, ()) if self.covers(each, cmd, then))
        return {change for each in ids for change in self.decisions[each].changes}

    @cached_property
    def _decided_for(self) -> dict[str, list[str]]:
        index = defaultdict(list)
        for finding_id, decision in self.decisions.items():
            for cmd in decision.rows if decision.changes else ():
                index[cmd].append(finding_id)
        return index

    def _was(self, row: RowRecord, review: Review) -> dict[str, str] | None:
        """The readings that a row had before a review. Another row may have the same cmd."""
        earlier = [each for each in self._history if each.row.cmd == row.cmd and each.review.at < review.at]
        own = [each for each in earlier if each.row.digest == row.digest] or earlier
        own = [each for each in own if each.row.section == row.section] or own
        return own[-1].readings if own else None

    def vouched_for(self, sheet: Sheet, today: date) -> date | None:
        """The date on which a sheet's own `lastVerified` confirms its rows, or None.

        It confirms them only if it is today, and today is the day of the first baseline.
        """
        is_first = not self._history and all(review.action is not Action.CHECK for review in self.reviews)
        return today if is_first and sheet.last_verified == today else None


def _is_undone(record: Recalled, decision: Decision, since: datetime) -> bool:
    return record.review.at >= since and record.row.cmd in decision.rows and record.review.action is not Action.VERIFY


def _is_ahead(row: RowRecord, review: Review) -> bool:
    """Whether the row was stored as confirmed by a sheet's date that had not come yet."""
    return review.action is Action.CHECK and row.confirmed is not None and row.confirmed > review.date


def _likenesses(cmd: str, desc: str) -> list[str]:
    """The keys by which an edited row is matched to its old text, surest first.

    The last is its bare name, as `--soak <t>` may have become `--soak <time>`.
    """
    name = cmd.partition("<")[0].partition("[")[0].strip()
    return [f"cmd {cmd}", *([f"desc {desc}"] if desc else []), f"name {name}"]
