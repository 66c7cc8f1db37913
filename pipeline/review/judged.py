"""A sheet's rows and notes, each judged on its own past, and the notices that belong to none of them."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from pipeline.bind.binding import bind_both
from pipeline.bind.row import Row
from pipeline.bind.subjects import names_in_prose
from pipeline.judge.coverage import Coverage, coverage_of
from pipeline.judge.judgement import Judgement
from pipeline.judge.new_rows import Drafter
from pipeline.judge.notices import SourceNews, news_in, notices
from pipeline.judge.rule_findings import Finding
from pipeline.judge.verdict import judge
from pipeline.model.finding import Kind
from pipeline.model.review import row_digest
from pipeline.model.sheet import Prose
from pipeline.snapshots.archive import Archive, Watched
from pipeline.snapshots.cache import digest_of
from pipeline.snapshots.results import for_each, key_of
from pipeline.snapshots.then_and_now import compare, compare_all

JudgedNote = tuple[Prose, Judgement]


class JudgedSheet(NamedTuple):
    """What judging gives for a whole sheet, before any decision is applied."""

    rows: list[Judgement]
    former: dict[int, Judgement]  # by number, the rows that were edited by hand, in the words that they had
    notes: list[JudgedNote]
    notices: list[Finding]


def judge_rows(archive: Archive, rows: Sequence[Watched]) -> list[Judgement]:
    return for_each(archive, rows, Judgement, judge)


def judge_sheet(archive: Archive, with_notices: bool = True) -> JudgedSheet:
    rows, former = archive.rows, _former(archive)
    judged = iter(judge_rows(archive, [*rows, *former.values()]))
    own, before = [next(judged) for _ in rows], {number: next(judged) for number in former}
    return JudgedSheet(own, before, *(judge_rest(archive, rows, own) if with_notices else ([], [])))


def judge_rest(
    archive: Archive, rows: Sequence[Watched], judged: Sequence[Judgement]
) -> tuple[list[JudgedNote], list[Finding]]:
    """The judgements of the sheet's ledes and notes, and its notices. `judged` are in step with `rows`."""
    then, now, digest = compare_all(archive)
    named = [
        (prose, Row(str(subject), prose.text, is_note=True, subjects=[subject]))
        for prose in archive.sheet.prose
        for subject in names_in_prose(prose.text, now.program.names)
    ]
    notes = archive.cache.results(Judgement, digest, {key_of(row): partial(judge, row, then, now) for _, row in named})
    bound = [replace(each.row, subjects=own.subjects) for each, own in zip(rows, judged, strict=True)]
    sections = archive.sheet.sections
    waiting, new_names = archive.memory.waiting, _new_names(judged)

    def work() -> list[Finding]:
        news = archive.cache.result(digest + digest_of(waiting), SourceNews, partial(news_in, then, now, waiting))
        return notices(news, Drafter(sections, bound, now), bound, new_names)

    outline = [(section.id, section.source_names) for section in sections]
    inputs = digest_of(outline, waiting, new_names, [(row.cmd, row.desc, row.place, row.subjects) for row in bound])
    found = archive.cache.result(digest + inputs, list[Finding], work)
    return [(prose, notes[key_of(row)]) for prose, row in named], found


def _new_names(judged: Sequence[Judgement]) -> list[str]:
    """The names that have replaced rows' subjects. Those rows are to be renamed, so no new row is needed."""
    return [each.basis[0] for row in judged for each in row.findings if each.kind is Kind.RENAMED]


def _former(archive: Archive) -> dict[int, Watched]:
    return {
        number: watched._replace(row=replace(watched.row, cmd=then.row.cmd, desc=then.row.desc, cells=()))
        for number, (watched, then) in enumerate(zip(archive.rows, archive.recalled, strict=True))
        if then and then.row.confirmed and then.row.digest != row_digest(watched.row.cmd, watched.row.desc)
    }


def coverage_in(archive: Archive) -> Coverage:
    bindings = [bind_both(each.row, *compare(archive, *each[1:])[:2])[1] for each in archive.rows]
    declined = {each.subject for each in archive.memory.decisions.values() if each.kind is Kind.NEW}
    declined.update(_new_names(judge_rows(archive, archive.rows)))
    return coverage_of(archive.sheet, bindings, compare_all(archive).now, archive.tool.pins, declined)
