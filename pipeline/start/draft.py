"""A first sheet, from what a program's help and its pages define. Pure."""

from datetime import date

from pipeline.bind.subjects import EVERY_TOOL_HAS, Subject
from pipeline.judge.new_rows import cmd_for, summary_of
from pipeline.judge.notices.new import worth_a_row
from pipeline.model.sheet import slug
from pipeline.model.urls import short_name
from pipeline.read.names import Name, Type
from pipeline.read.source import Source

TITLES = {
    Type.COMMAND: "Commands",
    Type.FLAG: "Flags",
    Type.SLASH: "Slash commands",
    Type.KEY: "Keys",
    Type.VARIABLE: "Variables",
    Type.WORD: "Settings",
}


def draft_sheet(
    sheet_id: str, program: str, version: str | None, today: date, help_text: Source, pages: list[Source]
) -> dict[str, object]:
    """One section for the help, judged on every page too, and one for what each page adds."""
    covered: set[Subject] = set()
    sections: dict[str, dict[str, object]] = {}
    for text in (help_text, *pages):
        is_help = text is help_text
        groups: dict[str, list[dict[str, str]]] = {}
        for subject, definition in worth_a_row(text):
            scope = subject.scope if " " in subject.scope else ""
            if scope.partition(" ")[0] not in ("", program) or subject.name.text in EVERY_TOOL_HAS:
                continue
            if covered.isdisjoint({Subject(subject.name, scope), Subject(subject.name)}):
                covered |= {Subject(name, scope) for name in (subject.name, *definition.names)}
                groups.setdefault(TITLES[subject.name.type], []).append(
                    {"cmd": cmd_for(subject, [definition]), "desc": summary_of(definition)}
                )
        if groups:
            section_id = _unused(
                "help" if is_help else slug(short_name(text.name).rpartition(".")[0] or short_name(text.name)),
                sections,
            )
            sections[section_id] = {
                "id": section_id,
                "sources": [page.name for page in (pages if is_help else [text])],
                "groups": [{"title": title, "rows": rows} for title, rows in groups.items()],
            }
    head = {"id": sheet_id, "name": program, **({"version": version} if version else {})}
    return {**head, "lastVerified": today.isoformat(), "stale": False, "sections": list(sections.values())}


def subcommands(program: str, help_text: Source) -> list[str]:
    names: list[Name] = [subject.name for subject, _ in worth_a_row(help_text) if subject.name.type is Type.COMMAND]
    return [name.text.removeprefix(f"{program} ") for name in names if name.text != f"{program} help"]


def _unused(wanted: str, taken: dict[str, dict[str, object]]) -> str:
    return wanted if wanted not in taken else f"{wanted}-{len(taken) + 1}"
