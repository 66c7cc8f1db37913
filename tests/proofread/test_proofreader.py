"""The proofreader, against a stand-in for its endpoint and through files."""

import json
from datetime import timedelta

import pytest

from tests.support.clones import clone
from tests.support.judging import kinds, verdicts
from tests.support.reviewing import sign_off
from tests.support.site import Site, reply

ROWS = ["--soak :: Hold the peak.", "--beep :: Silence the buzzer.", "--candle :: Dry first."]
WRONG = {"answer": "wrong", "quote": "Sound the buzzer when a segment ends", "rewrite": "Sound the <b>buzzer</b>."}
PATH = "/v1/chat/completions"


def completion(content):
    return reply(200, json.dumps({"choices": [{"message": {"content": content}}]}))


@pytest.fixture
def model(space, monkeypatch):
    def answer(handler):
        row = json.loads(json.loads(server.requests[-1].body)["messages"][1]["content"])
        completion(f"```json\n{json.dumps(WRONG if row['desc'].startswith('Silence') else {'answer': 'backed'})}\n```")(
            handler
        )

    monkeypatch.setenv("MODEL_KEY", "sk-very-secret-1")
    monkeypatch.setattr("pipeline.proofread.endpoint.AT_ONCE", 1)
    with Site() as server:
        server.pages[PATH] = answer
        space.write_sheet(ROWS)
        space.configure(proofreader={"url": server.url("/v1"), "model": "any", "key": "${MODEL_KEY}", "timeout": 1})
        yield server


def test_a_doubt_becomes_a_finding_and_a_quiet_night_asks_nothing(space, model):
    report = space.night()
    [finding] = report.to_review
    assert (finding.kind, finding.evidence[0].line, verdicts(report)[1]) == ("disputed", 6, "contradicted")
    assert [row.proofread for row in report.rows] == ["backed", "wrong", "backed"] and "tonight: 3" in report.notes[-1]
    assert "<b>buzzer" not in (space.root / "reports/latest.html").read_text().partition("Suggested edit")[2]
    assert [f.id for f in space.night().findings] == [finding.id] and len(model.requests) == 3
    assert kinds(clone(space).check(offline=True).sheets[0]) == ["disputed"]
    space.run("fix", finding.id)
    assert space.night().to_review == [] and len(model.requests) == 4


def test_the_key_goes_to_the_endpoint_alone(space, model):
    model.pages[PATH] = reply(307, Location=space.site.url("/elsewhere"))
    assert "HTTP 307" in space.night().notes[-1]
    assert model.requests[0].headers["authorization"] == "Bearer sk-very-secret-1"
    assert not any("authorization" in request.headers for request in space.site.requests)


@pytest.mark.parametrize(
    ("fault", "said"),
    [
        (reply(500, "sk-very-secret-1"), "HTTP 500"),
        (reply(200, "<html>"), "no answer"),
        (completion("As a potter, I feel"), "no answer"),
        (completion("x" * 300_000), "too long"),
        (lambda handler: handler.server.hang(handler), "no reply in 1 s"),
    ],
)
def test_a_bad_endpoint_costs_only_its_opinions(space, model, fault, said):
    model.pages[PATH] = fault
    report = space.check()
    assert report.exit_code == 0 and said in report.sheets[0].notes[-1] and "to read: 3" in report.sheets[0].notes[-1]
    assert not any(
        b"very-secret" in data for folder in ("snapshots", "reports") for data in space.files(folder).values()
    )


def test_an_invented_quote_is_no_finding(space, model):
    model.pages[PATH] = completion(json.dumps({"answer": "wrong", "quote": "The buzzer was removed."}))
    assert space.night().findings == []


def test_backed_clears_nothing_but_can_pick_a_batch(space, model):
    space.write_sheet(ROWS, lastVerified=str(space.now.date() - timedelta(days=1)))
    [_, unconfirmed] = space.night().to_review
    assert unconfirmed.rows[0].cmd == "--beep" and len(unconfirmed.rows) == 3 and sign_off(space)
    space.run("accept", "--kind", "unconfirmed", "--backed")
    assert [row.cmd for row in space.night().to_review[1].rows] == ["--beep"]


def test_the_cap_and_private_pages(space, model):
    space.configure(fetch={"headers": {"127.0.0.1": {"X-Key": "pass"}}})
    space.night()
    assert model.requests == []
    space.configure(proofreader=space.config["proofreader"] | {"private_pages": True, "per_night": 2})
    assert "still to read: 1" in space.night().notes[-1] and len(model.requests) == 2


def test_through_files(space):
    space.write_sheet(ROWS)
    space.night()
    asked = [json.loads(line) for line in space.run("proofread", "kiln", "--questions").stdout.splitlines()]
    assert "Sound the buzzer" in asked[1]["excerpts"][0]["text"]
    said = [{"answer": "silent"}, WRONG, {"answer": "wrong", "quote": "Not on the page."}]
    lines = [json.dumps({"id": question["id"], **answer}) for question, answer in zip(asked, said, strict=True)]
    space.write("bad.jsonl", f'{lines[0]}\n{{"id": "x", "answer": "maybe"}}')
    assert "bad.jsonl:2: answer" in space.run("proofread", "kiln", "--answers", "bad.jsonl").stderr
    space.write("good.jsonl", "\ufeff" + "\r\n".join(lines))
    assert "Stored 2 answers; 1 to go" in space.run("proofread", "kiln", "--answers", "good.jsonl").stdout
    assert kinds(space.night()) == ["disputed"]
