import json
import shutil

import pytest
from apprise.plugins.custom_json import NotifyJSON

from pipeline.nightly.alerts import News, notify
from tests.support.site import reply


@pytest.fixture
def inbox(other_site):
    other_site.pages |= {"/one": reply(200), "/two": reply(200)}
    return other_site


def target(inbox, path="/one"):
    return inbox.url(path).replace("http", "json")


def received(inbox, path="/one"):
    return [json.loads(request.body)["message"] for request in inbox.asked(path)]


def tonight(space, *targets):
    space.night(offline=False)
    return notify(space.root, targets, News.of(space.check(offline=True), space.root))


def test_a_finding_is_told_once_even_from_a_fresh_clone(space, inbox):
    tonight(space, target(inbox))
    space.change("20m", "30m")
    tonight(space, target(inbox))
    shutil.rmtree(space.root / ".cache")
    tonight(space, target(inbox))
    assert received(inbox) == ["kiln: The default of --soak went from 20m to 30m in flags.md."]


def test_an_outage_is_told_on_its_third_night(space, inbox):
    space.site.pages["/flags.md"] = reply(503)
    counts = [tonight(space, target(inbox)) or len(received(inbox)) for _ in range(4)]
    assert counts == [0, 0, 1, 1]


def test_only_the_target_that_missed_a_message_gets_it_later(space, inbox):
    targets = [target(inbox), target(inbox, "/two")]
    tonight(space, *targets)
    space.change("20m", "30m")
    inbox.pages["/two"] = reply(500)
    assert "target 2" in tonight(space, *targets)[0]
    inbox.pages["/two"] = reply(200)
    assert tonight(space, *targets) == tonight(space, *targets) == []
    assert (len(received(inbox)), len(received(inbox, "/two"))) == (1, 2)


def test_a_failure_that_could_not_be_told_is_told_after_the_recovery(space, inbox):
    space.night()
    inbox.pages["/one"] = reply(500)
    notify(space.root, [target(inbox)], News.of_failure(["the disk is full."], space.root))
    inbox.pages["/one"] = reply(200)
    tonight(space, target(inbox))
    tonight(space, target(inbox))
    assert received(inbox) == ["The check failed: the disk is full."] * 2  # the refused one, and the one that arrived


def test_a_failed_run_is_told_once_even_when_the_config_is_at_fault(space, inbox, monkeypatch):
    monkeypatch.setenv("HOOK", target(inbox))
    space.configure(notify=["${HOOK}"], max_age=3)
    assert space.run("check").returncode == space.run("check").returncode == 2
    [message] = received(inbox)
    assert 'unknown key "max_age"' in message
    assert not any(b"json://" in data for data in space.files().values())


def test_page_text_cannot_ping_a_channel(space, inbox):
    tonight(space, target(inbox))
    space.change("buzzer", "@everyone <!channel>")
    tonight(space, target(inbox))
    assert "everyone" in received(inbox)[0] and "@everyone" not in received(inbox)[0]


def test_touched_rows_are_only_counted(space, inbox):
    tonight(space, target(inbox))
    space.change("before firing.", "before firing. Potters love it.")
    tonight(space, target(inbox))
    assert received(inbox) == []
    space.change("20m", "30m")
    tonight(space, target(inbox))
    assert [message.split("\n")[-1] for message in received(inbox)] == ["Touched, and probably still true: 1 row."]


@pytest.mark.parametrize(("limit", "ending"), [(1024, "... and 7 more."), (140, "long")])
def test_a_message_keeps_to_its_services_limit(space, inbox, monkeypatch, limit, ending):
    monkeypatch.setattr(NotifyJSON, "body_maxlen", limit)
    news = News({f"kiln {n}": "long " * 34 for n in range(12)})
    assert notify(space.root, [target(inbox)], news) == []
    [message] = received(inbox)
    assert len(message) <= limit and message.endswith(ending)


@pytest.mark.parametrize("slip", [["klin"], ["--trust", "nothing"]])
def test_a_slip_on_the_command_line_alerts_nobody(space, inbox, slip):
    space.configure(notify=[target(inbox)])
    assert space.run("check", *slip).returncode == 2 and received(inbox) == []
