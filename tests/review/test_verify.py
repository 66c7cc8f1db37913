from datetime import timedelta

import pytest

from pipeline.report.phrases import news
from tests.support.judging import help_text, kinds, verdicts
from tests.support.kills import killed_at
from tests.support.reviewing import accept_all, sign_off
from tests.support.site import reply
from tests.support.space import FLAGS


@pytest.fixture
def reworded(space):
    space.night()
    space.change("buzzer", "bell")
    space.night()
    return space


def test_a_decision_holds_only_for_the_evidence_that_was_shown(reworded):
    accept_all(reworded)
    report = reworded.night()
    assert (verdicts(report), report.accepted[0].decision.note) == (["fresh"] * 3, "fine")
    reworded.change("bell", "siren")
    [finding] = reworded.night().to_review
    assert ["bell" in finding.evidence[0].quote, "siren" in finding.evidence[1].quote] == [True, True]


def test_what_verify_closes_is_no_news_of_the_next_check(space):
    space.write_sheet(["--beep :: Sound the buzzer."], lastVerified="2001-01-01")
    assert news(space.night()) == ""
    accept_all(space)
    space.night()
    sign_off(space)
    assert news(space.night()) == "Since the previous report: nothing new."


def test_accept_by_batch_and_undo(reworded):
    assert reworded.run("accept", "--kind", "reworded", "--section", "nowhere").returncode == 2
    assert reworded.run("accept", "--kind", "reworded", "--section", "main").returncode == 0
    [finding] = reworded.night().accepted
    assert "accepted on" in reworded.run("show", finding.id[:5]).stdout
    reworded.run("accept", "--undo", finding.id)
    assert kinds(reworded.night()) == ["reworded"]


def test_verify_signs_off_the_last_online_check_and_fetches_nothing(reworded):
    refusal = reworded.run("verify", "kiln")
    assert refusal.returncode == 1 and reworded.check().sheets[0].findings[0].id in refusal.stdout
    accept_all(reworded)
    checked = reworded.now.date()
    reworded.now += timedelta(days=3)
    reworded.check(offline=True)
    reworded.change("20m", "30m")
    reworded.site.requests.clear()
    assert sign_off(reworded) == [] and reworded.site.requests == []
    assert reworded.sheet["lastVerified"] == str(checked)
    assert kinds(reworded.night()) == ["default"]


def test_verify_sets_the_three_fields_and_the_next_check_is_clean(space):
    space.write_sheet(version="1.9", stale=True, lastVerified="2001-01-01")
    space.install(help_text(), "1.10.0")
    before = space.sheet_path.read_text()
    assert kinds(space.night()) == ["overdue", "unconfirmed"]
    space.run("accept", "--kind", "unconfirmed")
    assert "closes 1 notice" in space.run("verify", "kiln").stdout
    expected = before.replace("2001-01-01", str(space.now.date())).replace('"1.9"', '"1.10.0"').replace("true", "false")
    assert space.sheet_path.read_text() == expected and space.night().findings == []


def test_verify_refuses_while_a_row_still_states_the_old_default(space):
    space.night()
    space.change("20m", "30m")
    space.night()
    accept_all(space)
    assert sign_off(space) == [["mismatch"]]
    named = space.run("verify", "kiln").stdout.split("\n")[-2].split()[0]
    assert space.run("accept", named).returncode == 0 and sign_off(space) == []
    assert space.check().exit_code == 0


def test_an_unreadable_source_needs_the_flag_and_keeps_its_baseline(reworded):
    accept_all(reworded)
    reworded.site.pages["/flags.md"] = reply(500)
    unreadable = reworded.night().to_review[0]
    assert reworded.run("accept", unreadable.id).returncode == 2
    assert sign_off(reworded) == [["source-unreadable"]] and sign_off(reworded, allow_unreadable=True) == []
    assert [b"buzzer" in data for name, data in reworded.files().items() if "verified/" in name] == [True]


def test_verify_refuses_snapshots_that_no_check_here_has_reported(reworded):
    accept_all(reworded)
    cache = reworded.files(".cache")
    reworded.change("# Flags", "# Flags\n\nNews.")
    reworded.night()
    for name, data in cache.items():  # as if the newer snapshots had come by `git pull`
        (reworded.root / name).write_bytes(data)
    assert sign_off(reworded) == [[]]


@pytest.mark.parametrize(
    "page", [FLAGS.replace("`--beep` | | Sound the buzzer", "x | | Y"), reply(404)], ids=["removed", "gone"]
)
def test_accepting_a_removal_covers_the_unsupported_that_follows(space, page):
    space.night()
    space.site.pages["/flags.md"] = page
    space.night()
    accept_all(space)
    assert sign_off(space, allow_unreadable=True) == []
    report = space.check()
    assert report.exit_code == 0 and verdicts(report.sheets[0])[1] == "unsupported"


@pytest.mark.parametrize("entry", ["--soak  Hold (default 9m)", "--other  Other"], ids=["default", "left the help"])
def test_an_accepted_conflict_stays_known_until_a_side_changes(space, entry):
    space.write_sheet(["--soak"])
    space.install(help_text("--soak  Hold (default 20m)"))
    space.night()
    space.install(help_text(entry))
    space.night()
    accept_all(space)
    assert sign_off(space) == []
    assert [(f.kind, f.state) for f in space.night().findings if f.kind != "new"] == [("conflict", "accepted")]
    space.install(help_text("--soak  Hold (default 7m)"))
    assert "conflict" in kinds(space.night())


def test_verifying_one_sheet_leaves_anothers_baseline(space):
    space.write_sheet(id="oven")
    space.night()
    space.change("buzzer", "bell")
    space.night()
    accept_all(space)
    sign_off(space)
    assert [kinds(sheet) for sheet in space.check().sheets] == [[], ["reworded"]]


@pytest.mark.parametrize("step", range(8))
def test_verify_cut_short_at_any_rename_can_be_run_again(reworded, monkeypatch, step):
    accept_all(reworded)
    old_date = reworded.sheet["lastVerified"]
    with killed_at(step, monkeypatch):
        sign_off(reworded)
    with reworded.opened() as opened:
        assert reworded.sheet["lastVerified"] == old_date or opened.report.findings == []
    assert sign_off(reworded) == [] and reworded.sheet["lastVerified"] == str(reworded.now.date())
    with reworded.opened() as opened:
        assert opened.report.findings == []
        assert [review.action for review in opened.state.reviews] == ["check", "accept", "verify"]
