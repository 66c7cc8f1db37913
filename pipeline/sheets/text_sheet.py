"""A sheet in Markdown or plain text. Each heading starts a section."""

import re
from collections.abc import Iterator
from datetime import date

from pydantic import ValidationError

from pipeline.errors import DocfreshError
from pipeline.model import problems
from pipeline.model.finding import Edit
from pipeline.model.sheet import Group, Section, Sentence, Sheet, SheetOrigin, SheetRow, slug, unused_id
from pipeline.model.splices import Splice, spliced
from pipeline.sheets import head
from pipeline.sheets.blocks import SheetBlock
from pipeline.sheets.chapters import read_body, syntax_of
from pipeline.sheets.entries import COMMENT_LINE, row_cells
from pipeline.sheets.form import EditRefused, Form, NothingToWatch, Setting
from pipeline.sheets.spans import Lines, Span
from pipeline.sheets.text_edits import Plan, Rewriter

SHORTER_AS_A_NUMBER = re.compile(r"\d+\.\d+0")  # "2.10", which YAML reads as 2.1
NOTHING_TO_WATCH = (
    "has nothing to watch: no table row, list item, line of code or sentence in it names a command, a flag or a "
    "setting of {}."
)


class TextSheet(Form):
    def __init__(self, text: str, setting: Setting) -> None:
        super().__init__(text, setting)
        self._lines = Lines(text)
        self._line = self._lines.number
        self._matter = head.front_matter(text, setting.label)
        blocks, title, owners, chapters = read_body(text, setting, self._matter.end, head.sources_in(self._matter))
        self._chapters = [chapter for chapter in chapters if chapter.entries]
        self.entries = rows = [entry for chapter in self._chapters for entry in chapter.entries]  # one for each row
        if not rows:
            raise NothingToWatch(f"{setting.label} {NOTHING_TO_WATCH.format(next(iter(owners.ours), 'a program'))}")
        stamp = head.stamp_in(self._matter, blocks, rows[0].extent[0], rows[-1].extent[0])
        self._date, self._version = stamp.date if stamp else Span(), head.version_in(self._matter)
        self.keeps_date = bool(stamp and not stamp.is_a_claim)
        self.sheet = self._sheet(title)
        watched = {n for entry in rows for n in range(self._line(entry.extent[0]), self._line(entry.extent[1]) + 1)}
        content = {self._line(line.start) for block in blocks if not block.level for line in block.lines if line}
        lines = [self._line(entry.cmd.start) for entry in rows]
        cells = {n: own for n, entry in enumerate(rows) if (own := row_cells(entry.cells)) and own[0].heading != "desc"}
        unwatched, in_context = content - watched, set(self._in_context(watched))
        origin = SheetOrigin(setting.label, lines, owners.ours, sorted(watched), sorted(unwatched), self.keeps_date)
        self.sheet.found_in(origin._replace(cells=cells, in_context=in_context))

    def _in_context(self, watched: set[int]) -> Iterator[int]:
        """The numbers of the rows that hold other text, or that are a step among commands which may need them."""

        def is_a_script(block: SheetBlock) -> bool:
            others = (line for line in block.lines if line and self._line(line.start) not in watched)
            return not all(COMMENT_LINE.fullmatch(line.text) for line in others)

        scripts = set(filter(is_a_script, {entry.block for entry in self.entries if entry.is_a_step}))
        for number, entry in enumerate(self.entries):
            if entry.holds_more or (entry.is_a_step and (not entry.desc or entry.block in scripts)):
                yield number

    def _sheet(self, title: str) -> Sheet:
        sections: dict[str, Section] = {}
        at = 0
        try:
            for chapter in self._chapters:
                titles = [block.text.text for block in chapter.titles]
                name = unused_id(slug(titles[-1]) if titles else "top", sections)
                rows = []
                for entry in chapter.entries:
                    at = entry.cmd.start
                    rows.append((Sentence if entry.names else SheetRow)(cmd=entry.name, desc=entry.desc.text))
                at = chapter.sources[-1].start if chapter.sources else at
                sources = [*(url.text for url in chapter.sources), *self._setting.sources]
                own = " / ".join(titles[titles[0] == title and len(titles) > 1 :]) if titles else None
                sections[name] = Section(id=name, title=own, sources=sources, groups=[Group(rows=rows)])
        except ValidationError as error:
            first = error.errors()[0]
            what = f"{problems.dotted(problems.path_of(first))} {problems.cause_of(first)}"
            raise DocfreshError(f"{self._setting.label}:{self._line(at)}: {what}.") from error
        read = head.read_date(self._date.text)
        if self._date and not read:
            raise DocfreshError(f"{self._setting.label}:{self._line(self._date.start)}: {self._date.text} is no date.")
        return Sheet(
            id=self._setting.sheet_id or "sheet",
            name=title or None,
            version=self._version.text or None,
            lastVerified=read[0] if read else None,
            sections=list(sections.values()),
        )

    def with_edits(self, edits: list[Edit]) -> str:
        """The text with these edits made: in the file's style if that reads back as meant, and else plainly."""
        try:
            return self._edited(edits, is_plain=False)
        except EditRefused:
            return self._edited(edits, is_plain=True)

    def _edited(self, edits: list[Edit], is_plain: bool) -> str:
        plan = Plan(self._chapters, Rewriter(self._lines, syntax_of(self._setting.label), is_plain), self._setting)
        text = spliced(self._text, plan.splices_for(edits, self._matter.end))
        if difference := next(plan.differences(self._read_back(text)._chapters), None):
            raise EditRefused(self._setting, f"read back, {difference}")
        return text

    def as_verified(self, day: date, version: str | None) -> str:
        splices, old = [], self.sheet
        if self.keeps_date:
            splices.append(Splice(self._date.start, self._date.end, head.respelled(self._date.text, day)))
        if not (version and self._version):
            version = old.version
        elif version != old.version:
            is_bare = self._text[self._version.start - 1] not in "\"'"
            needs_quotes = is_bare and (self._matter.is_toml or SHORTER_AS_A_NUMBER.fullmatch(version))
            splices.append(Splice(self._version.start, self._version.end, f'"{version}"' if needs_quotes else version))
        new = self._read_back(text := spliced(self._text, splices)).sheet
        meant = {"last_verified": day if self.keeps_date else old.last_verified, "version": version}
        if dict(new) != dict(old) | meant:
            raise EditRefused(self._setting, f"it would not read as verified on {day}, for version {version}")
        return text
