"""No secret reaches a file that docfresh writes, an alert or the terminal."""

import json

from pipeline.collect import probe
from pipeline.model import source, urls
from pipeline.review.decisions import accept
from pipeline.snapshots import renaming
from tests.support.judging import help_text, kinds, verdicts
from tests.support.site import reply
from tests.support.space import FLAGS

PATH, HOP, LEAD, DEFAULT, ERROR = (f"Vh3kQ8wZp1Xc7Rm2Ty{n}B" for n in range(5))
ARGUMENT = "open-sesame"


def leaks(space, printed="", folders=("snapshots", "reports", ".cache")):
    files = {name: data for folder in folders for name, data in space.files(folder).items()}
    places = {name: (name.encode() + data).lower() for name, data in files.items()} | {"": printed.lower().encode()}
    return [name for name, data in places.items() if b"vh3kq8" in data or b"sesame" in data]


def with_secrets(space):
    space.site.pages |= {
        f"/s/{PATH}/flags.md": f"{FLAGS}\nShare /s/{PATH}/flags.md with care.\n",
        f"/s/{PATH}/gone.md": "Stir the glaze.",
        f"/s/{PATH}/old.md": reply(301, Location=f"/t/{HOP}/new.md"),
        f"/t/{HOP}/new.md": f"Load the shelves, as /t/{HOP}/new.md says.",
        f"/s/{PATH}/llms.txt": f"- [Flags](flags.md)\n- [More](/s/{PATH}/{LEAD}.md)\n",
        f"/s/{PATH}/{LEAD}.md": "- `--beep`: Sound the buzzer when a segment ends.",
    }
    space.write_sheet(sources=[f"/s/{PATH}/{page}.md" for page in ("flags", "gone", "old")])
    space.install(help_text(f'--api-key string  Cloud key (default "{DEFAULT}")', f"--user  Now {ARGUMENT}"))
    helps = [["bin/kiln", "--token", ARGUMENT, "--help"]]
    space.configure(tool={"help": helps, "index": space.site.url(f"/s/{PATH}/llms.txt")})


def test_none_is_stored_sent_or_shown(space, other_site):
    with_secrets(space)
    other_site.pages["/"] = reply(200)
    space.configure(notify=[other_site.url("/").replace("http", "json")], tool={"update": ["false", DEFAULT]})
    runs = [space.run("check")]
    del space.site.pages[f"/s/{PATH}/gone.md"]
    space.change("| `--beep` | | Sound the buzzer when a segment ends. |\n", "", f"/s/{PATH}/flags.md")
    space.script(f"echo 'error: {ARGUMENT} was refused; sign in at https://kiln.test/?t={ERROR}'; exit 1")
    runs += [space.run(*words) for words in (["check", "--update", "--annotate"], ["status"], ["verify", "kiln"])]
    printed = "".join(run.stdout + run.stderr for run in runs) + str(other_site.requests)
    report = json.loads((space.root / "reports/latest.json").read_text())["sheets"][0]
    assert any("/s/***" in (finding["found_at"] or "") for finding in report["findings"])
    assert "*** was refused" in printed and other_site.requests and leaks(space, printed) == []


def test_a_new_token_in_a_redirect_or_a_default_changes_no_file(space):
    with_secrets(space)
    space.night()
    before = space.files()
    space.site.pages[f"/s/{PATH}/old.md"] = reply(301, Location=f"/t/{ERROR}/new.md")
    space.site.pages[f"/t/{ERROR}/new.md"] = space.site.pages[f"/t/{HOP}/new.md"].replace(HOP, ERROR)
    space.write("help.txt", (space.root / "help.txt").read_text().replace(DEFAULT, ERROR))
    assert space.night().to_review == [] and space.files() == before


def test_a_default_that_a_row_states_is_no_secret_and_is_watched(space):
    space.write_sheet(["--password <word> :: For the relay. Default `admin123`."])
    space.install(help_text('--password string  For the relay (default "admin123")'))
    assert verdicts(space.night()) == verdicts(space.night()) == ["fresh"]
    space.install(help_text(f'--password string  For the relay (default "{ARGUMENT}")'))
    report = space.night()
    assert verdicts(report) == ["stale"] and leaks(space) == []


def test_state_that_holds_them_keeps_its_history_and_loses_them(space, monkeypatch):
    with_secrets(space)
    with monkeypatch.context() as earlier:
        for module, name in (
            (urls, "_tokens_in_path"),
            (source, "secrets_in_command"),
            (probe, "secrets_in_help"),
            (renaming, "secrets_in_help"),
        ):
            earlier.setattr(module, name, lambda *_: [])
        urls.source_name.cache_clear(), source.name_of.cache_clear()
        space.night()
        del space.site.pages[f"/s/{PATH}/gone.md"]
        space.change("20m", "30m", f"/s/{PATH}/flags.md")
        gone = next(finding for finding in space.night().findings if finding.kind == "source-gone")
        with space.opened() as opened:
            accept(opened, [next(each for each in opened.report.findings if each.id == gone.id)])
        before = space.night()
    urls.source_name.cache_clear(), source.name_of.cache_clear()
    assert leaks(space, folders=["snapshots"])
    after = space.night()
    assert (kinds(after), verdicts(after), after.notes) == (kinds(before), verdicts(before), [])
    assert [(f.kind, f.state, f.since) for f in after.findings] == [(f.kind, f.state, f.since) for f in before.findings]
    assert leaks(space, folders=["snapshots"]) == []
