"""State that was stored with less masked, under today's names and with today's masks. Its history stays whole."""

import json
from collections.abc import Collection
from dataclasses import replace
from typing import NamedTuple, TypeVar

from pydantic import BaseModel

from pipeline.judge.rule_findings import Finding
from pipeline.model.finding import Decision, Kind
from pipeline.model.source import URL, Format, Role, Side, Snapshot, name_of, secrets_of
from pipeline.model.tokens import scrubbed, secrets_in_help
from pipeline.model.urls import without_hashes
from pipeline.snapshots.state import Kept, State, file_of

NAMED_AFTER_A_SOURCE = (Kind.SOURCE_GONE, Kind.SOURCE_MOVED, Kind.SOURCE_UNREADABLE, Kind.NEW_PAGE)
M = TypeVar("M", bound=BaseModel)


class Renaming(NamedTuple):
    changes: dict[str, str]  # what replaces each name, file, digest and finding's id
    secrets: set[str]


def rename_sources(state: State) -> Renaming:
    """Give the state today's source names and masks, and return what was replaced.

    This changes the state in memory. The next save moves the files.
    """
    seen = [each for review in state.reviews for each in review.seen]
    indexes = (text for kept in state.sources.values() if kept.role is Role.INDEX for text in _texts_of(kept))
    listed = (name for index in indexes for name in index.text.splitlines())
    read = (name for each in seen for name in each.readings)
    names = {old: new for old in {*state.sources, *read, *listed} if (new := name_of(old)) != old}
    moves = (kept.moved_to for kept in state.sources.values() if kept.moved_to)
    secrets = {secret for source in (*state.sources, *moves) for secret in secrets_of(source)}
    rows = "\n".join({f"{row.cmd} {row.desc}" for each in seen for row in each.rows})
    own = {
        text: secrets_in_help(text.text, rows) if text.format is Format.HELP else [] for text in state.texts.values()
    }
    texts = {old: text for old in own if (text := _masked_text(old, [*secrets, *own[old]], names)) != old}
    changes = names | _named_after(names, state) | {old.digest: new.digest for old, new in texts.items()}
    renaming = Renaming(changes, secrets.union(*own.values()))
    # After a merge both names may be there. The old one has the older baseline, so it comes last and stays.
    in_order = sorted(state.sources.items(), key=lambda source: source[0] in names)
    renamed = {names.get(name, name): _masked_source(kept, texts, secrets) for name, kept in in_order}
    state.sources = {names.get(name, name): renamed[names.get(name, name)] for name in state.sources}
    state.confirmed = {text.digest: text for text in (texts.get(old, old) for old in state.confirmed.values())}
    state.reviews = [with_changes(review, renaming) for review in state.reviews]
    state.first_seen = {changes.get(key, key): day for key, day in state.first_seen.items()}
    return renaming


def with_changes(record: M, renaming: Renaming) -> M:
    """A review, or any other record that holds decisions by their ids, with a renaming applied to it."""
    if renaming.changes:
        text = record.model_dump_json()
        for old, new in renaming.changes.items():
            text = text.replace(json.dumps(old, ensure_ascii=False), json.dumps(new))
        record = record.model_validate_json(text)
    for _, field in record if any(renaming) else ():
        if isinstance(field, dict):
            field |= {key: _masked_decision(v, renaming.secrets) for key, v in field.items() if isinstance(v, Decision)}
    return record


def _masked_decision(decision: Decision, secrets: Collection[str]) -> Decision:
    """The decision with secrets masked in its message and quotes. The reviewer's own note is left alone."""
    evidence = [each.model_copy(update={"quote": scrubbed(each.quote, secrets)}) for each in decision.evidence]
    return decision.model_copy(update={"message": _masked_words(decision.message, secrets), "evidence": evidence})


def _named_after(names: dict[str, str], state: State) -> dict[str, str]:
    """The ids of findings, and the files, that change with those names."""
    changes = {}
    for pair in names.items():
        for kind in NAMED_AFTER_A_SOURCE:
            old, new = (Finding(kind, name, (), "").id(state.known_as or state.sheet_id) for name in pair)
            changes[old] = new
        kept = state.sources.get(pair[0])
        for form in {text.format for text in _texts_of(kept)} if kept else ():
            for side in Side:
                old, new = (f"snapshots/{state.sheet_id}/{file_of(name, side, form)}" for name in pair)
                changes[old] = new
    return changes


def _texts_of(kept: Kept) -> set[Snapshot]:
    return {text for text in (kept.latest, kept.verified) if text}


def _masked_text(old: Snapshot, secrets: Collection[str], names: dict[str, str]) -> Snapshot:
    """An old snapshot masked as it would be tonight, so that an upgrade is not taken for a change."""
    if old.format is Format.LIST:
        text = "".join(f"{name}\n" for name in sorted(names.get(line, line) for line in old.text.splitlines()))
    else:
        text = scrubbed(old.text, secrets)
    return old if text == old.text else Snapshot(old.format, text)


def _masked_source(kept: Kept, texts: dict[Snapshot, Snapshot], secrets: Collection[str]) -> Kept:
    return replace(
        kept,
        latest=kept.latest and texts.get(kept.latest, kept.latest),
        verified=kept.verified and texts.get(kept.verified, kept.verified),
        moved_to=kept.moved_to and without_hashes(name_of(kept.moved_to)),
        reason=kept.reason and _masked_words(kept.reason, secrets),
    )


def _masked_words(words: str, secrets: Collection[str]) -> str:
    return scrubbed(URL.sub(lambda url: name_of(url[0]), words), secrets)
