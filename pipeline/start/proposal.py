"""The config for a Markdown or text sheet, from its own commands and links."""

import os
import re
from collections import Counter
from pathlib import Path

from pipeline.bind.subjects import subjects_of
from pipeline.model.sheet import slug
from pipeline.model.urls import secrets_in
from pipeline.read.commands import subcommand
from pipeline.sheets.file import SheetFile
from pipeline.sheets.head import URL
from pipeline.sheets.setting import Setting
from pipeline.start.config_text import SheetSettings

DOCUMENTATION = re.compile(r"\b(?:docs?|documentation|man(?:ual|ned|7)?|reference|usage|wiki)\b", re.IGNORECASE)
MOST = 20  # links, and subcommands


def proposal(path: Path, root: Path, program: str | None, docs: list[str]) -> SheetSettings:
    name, label = slug(path.stem), os.path.relpath(path, root)
    file = SheetFile.load(path, Setting(label, name, programs=(Path(program).name,) if program else ()))
    programs = file.sheet.origin.programs
    subjects = (subject for _, _, row in file.sheet.rows() for subject in subjects_of(row.cmd, programs))
    commands = (subject.scope or subject.name.text for subject in subjects)
    used = Counter(subcommand(words).split()[0] for words in commands if " " in words and words.split()[0] in programs)
    links = dict.fromkeys(url.partition("#")[0].rstrip(".") for url in URL.findall(file.text))
    links = dict.fromkeys(url for url in links if url not in (*docs, *file.sheet.urls) and not secrets_in(url))
    likely = docs or [url for url in links if DOCUMENTATION.search(url)][:MOST]
    return SheetSettings(
        name,
        program or next(iter(programs), "tool"),
        bool(program),
        subcommands=[word for word, _ in used.most_common(MOST)],
        file=label,
        sources=likely,
        links=[url for url in links if url not in likely][:MOST],
    )
