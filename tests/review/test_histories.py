"""A seeded state machine. Whatever happens between nights, `verify` signs off only what a person was shown."""

import json
import random
from dataclasses import replace
from datetime import timedelta

import pytest

from pipeline.review.verdicts import report_of
from pipeline.snapshots.cache import memory_cache
from tests.support.clones import clone, merge
from tests.support.reviewing import sign_off, take
from tests.support.site import reply

FLAGS = {"--soak": "Hold the peak", "--beep": "Sound the buzzer", "--candle": "Dry the load", "--vent": "Open the lid"}
ENDINGS = ["for 5 minutes", "for 9 minutes", "unless it is cold", "but never at night"]


class World:
    """Knows what each flag's entry says, and what it said when a person last read the flag's row beside it."""

    def __init__(self, space, seed):
        self.space, self.random = space, random.Random(seed)
        self.entries = dict.fromkeys(FLAGS, (ENDINGS[0], 1))
        self.paths = {"one": "/one.md", "two": "/two.md"}
        self.sections = {"one": {flag: f"{FLAGS[flag]}." for flag in list(FLAGS)[:3]}, "two": {}}
        self.log, self.verified = [], 0
        self.publish()
        self.write_sheet({"id": "kiln", "lastVerified": str(space.now.date() + timedelta(days=1))})
        self.night()
        self.shown = {flag: self.read[flag] for flag in self.sections["one"]}

    def publish(self):
        lines = [f"- `{f}`: {FLAGS[f]} {end}. Default: `{value}`." for f, (end, value) in self.entries.items()]
        for path in self.paths.values():
            self.space.site.pages[path] = "\n".join(["# Flags", "", *lines, "- `--help`: Show help.", ""])

    def write_sheet(self, head=None):
        sections = [
            {
                "id": name,
                "sources": [self.space.site.url(self.paths[name])],
                "groups": [{"rows": [{"cmd": cmd, "desc": desc} for cmd, desc in rows.items()]}],
            }
            for name, rows in self.sections.items()
        ]
        self.space.sheet_path.write_text(json.dumps({**(head or self.space.sheet), "sections": sections}, indent=1))

    def rows(self):
        return [(name, flag) for name, rows in self.sections.items() for flag in rows]

    def night(self):
        self.space.night()
        self.read = {flag: self.entries.get(flag) for flag in FLAGS}

    def page_changes(self):
        flag = self.random.choice(list(FLAGS))
        self.entries[flag] = (self.random.choice(ENDINGS), self.random.choice([1, 2]))
        if self.random.random() < 0.15 and len(self.entries) > 3:
            del self.entries[flag]
        self.publish()
        self.night()

    def outage(self):
        self.space.site.pages |= dict.fromkeys(self.paths.values(), reply(500))
        self.space.night()
        self.publish()

    def source_is_renamed(self):
        self.paths[self.random.choice(list(self.paths))] = f"/moved-{len(self.log)}.md"
        self.publish()
        self.write_sheet()
        self.night()

    def row_is_added(self):
        if all("--vent" not in rows for rows in self.sections.values()):
            self.sections["two"]["--vent"] = "Open the lid."
            self.write_sheet()

    def row_is_moved(self):
        name, flag = self.random.choice(self.rows())
        self.sections["two" if name == "one" else "one"][flag] = self.sections[name].pop(flag)
        self.write_sheet()

    def row_is_edited(self):
        """Whoever edits a row that has a finding has read that finding."""
        name, flag = self.random.choice(self.rows())
        has_finding = any(row.cmd == flag for finding in self.open() for row in finding.rows)
        self.shown[flag] = self.read[flag] if has_finding else "nothing"
        self.sections[name][flag] = f"{FLAGS[flag]}, {'very ' * len(self.log)}gently."
        self.write_sheet()
        self.space.check()

    def open(self, space=None):
        with (space or self.space).opened() as opened:
            return opened.report.to_settle

    def accept(self, space=None, findings=None):
        findings = self.open(space) if findings is None else findings
        findings = [finding for finding in findings if self.random.random() < 0.7]
        with (space or self.space).opened() as opened:
            take(opened, "accept", findings)
        self.shown |= {row.cmd: self.read[row.cmd] for finding in findings for row in finding.rows}

    def fix(self):
        with self.space.opened() as opened:
            take(opened, "fix", drafts := [f for f in opened.report.notices if f.kind == "new" and f.edits])
        for section in self.space.sheet["sections"]:
            rows = (row for group in section["groups"] for row in group["rows"])
            self.sections[section["id"]] = {row["cmd"]: row["desc"] for row in rows}
        self.shown |= {finding.subject: self.read[finding.subject] for finding in drafts}

    def two_people_review(self):
        findings = self.open()
        other = clone(self.space)
        self.accept(self.space, findings[::2])
        self.accept(other, findings[1::2])
        assert merge(self.space, other) == []

    def verify(self):
        if sign_off(self.space) == []:
            self.verified += 1
            flags = [flag for _, flag in self.rows()]
            assert {f: self.shown.get(f, "nothing") for f in flags} == {f: self.read[f] for f in flags}, self.log


STEPS = {
    World.page_changes: 5,
    World.outage: 1,
    World.source_is_renamed: 1,
    World.row_is_added: 1,
    World.row_is_moved: 2,
    World.row_is_edited: 2,
    World.accept: 6,
    World.fix: 1,
    World.two_people_review: 1,
}


@pytest.mark.parametrize("seed", range(8))
def test_no_row_is_verified_on_evidence_that_nobody_was_shown(space, seed):
    world = World(space, seed)
    for step in world.random.choices(list(STEPS), list(STEPS.values()), k=25):
        world.log.append(step.__name__)
        step(world)
        with space.opened() as opened:
            with memory_cache() as empty:
                cold = report_of(replace(opened.archive, cache=empty), opened.today)
            assert opened.report == cold, "a cached result is a cold one"
        if world.random.random() < 0.6:
            world.verify()
    world.night()
    while world.open():
        world.accept()
    before = world.verified
    world.verify()
    assert world.verified > before, "and a patient reviewer always gets there"
