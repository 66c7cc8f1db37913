"""An endpoint as the proofreader, against a mock that keeps its providers' rules."""

import json

import pytest

from pipeline.model.review import row_digest
from pipeline.proofread import endpoint
from tests.support.proxy import Proxy
from tests.support.site import Site, in_turn, reply
from tests.support.space import ROWS

PATH, KEY = "/v1/chat/completions", "sk-very-secret-1"
UNUSED = {"quote": "", "other_quote": "", "gone": "", "rewrite": "", "cmd": "", "drop": False}
IDS = [row_digest(*row.split(" :: ")) for row in ROWS]


def completion(content, finish="stop", **message):
    return reply(200, json.dumps({"choices": [{"message": {"content": content, **message}, "finish_reason": finish}]}))


BACKED = completion(json.dumps({"rows": [{"row": row, "answer": "backed", **UNUSED} for row in IDS], "add": []}))


@pytest.fixture
def model(space, monkeypatch):
    monkeypatch.setenv("MODEL_KEY", KEY)
    monkeypatch.setattr("pipeline.proofread.asker.AT_ONCE", 1)
    monkeypatch.setattr(endpoint, "FIRST_PAUSE", 0.01)
    with Site() as server:
        server.pages[PATH] = BACKED
        space.configure(proofreader={"url": server.url("/v1"), "model": "any", "key": "${MODEL_KEY}", "timeout": 1})
        yield server


def is_strict(schema):
    if schema["type"] == "object":
        fields = schema["properties"]
        is_closed = schema["additionalProperties"] is False and schema["required"] == list(fields)
        return is_closed and all(map(is_strict, fields.values()))
    return is_strict(schema["items"]) if schema["type"] == "array" else True


def test_the_schema_is_strict_and_a_quiet_night_asks_nothing(space, model):
    assert [[row.proofread for row in space.night().rows] for _ in range(2)] == [["backed"] * 3] * 2
    wanted = json.loads(model.requests[0].body)["response_format"]["json_schema"]
    assert wanted["strict"] is True and is_strict(wanted["schema"]) and len(model.requests) == 1


def test_an_answer_after_thinking(space, model):
    wrong = json.dumps({"rows": [{**UNUSED, "row": IDS[1], "answer": "wrong", "quote": "Sound the buzzer"}]})
    model.pages[PATH] = completion(f'<think>Not {{"rows": []}}.</think>\n```json\n{wrong}\n```')
    report = space.night()
    assert report.rows[1].proofread == "wrong" and not any(finding.edits for finding in report.findings)


@pytest.mark.parametrize(("headers", "pauses"), [({"Retry_After": "1"}, 1), ({}, 0)])
def test_a_429_is_waited_out(space, model, monkeypatch, headers, pauses):
    waited, sleep = [], endpoint.asyncio.sleep
    monkeypatch.setattr(endpoint.asyncio, "sleep", lambda seconds: waited.append(seconds) or sleep(seconds))
    model.pages[PATH] = in_turn(reply(429, **headers), BACKED)
    assert space.night().rows[0].proofread == "backed" and len(model.requests) == 2
    assert round(max(waited, default=0)) == pauses


def test_the_key_goes_to_the_endpoint_alone(space, model):
    model.pages[PATH] = reply(307, Location=space.site.url("/elsewhere"))
    assert "HTTP 307" in space.night().notes[-1]
    assert model.requests[0].headers["authorization"] == f"Bearer {KEY}"
    assert not any("authorization" in request.headers for request in space.site.requests)


@pytest.mark.parametrize(
    ("fault", "said"),
    [
        (reply(401, json.dumps({"error": {"message": f"Unknown: {KEY}"}})), 'HTTP 401 ("Unknown: '),
        (reply(400, '{"error": "The context is too small."}'), 'HTTP 400 ("The context is too small.")'),
        (reply(502, "Bad\ngateway"), 'HTTP 502 ("Bad gateway")'),
        (reply(429, '{"message": "No credit."}', Retry_After="86400"), 'HTTP 429 ("No credit.")'),
        (reply(429), "HTTP 429"),
        (reply(200, "<html>"), "no answer"),
        (completion("As a potter, I feel"), 'no answer ("As a potter, I feel")'),
        (completion(None, refusal="I would rather not."), 'refused to answer ("I would rather not.")'),
        (completion("", "content_filter"), "refused to answer"),
        (completion('{"answer": "bac', "length"), "cut off"),
        (completion("x" * 3_000_000), "too long"),
        (lambda handler: handler.server.hang(handler), "no reply in 1 s"),
    ],
)
def test_a_bad_endpoint_costs_only_its_answers(space, model, fault, said):
    model.pages[PATH] = fault
    report = space.check()
    assert report.exit_code == 0 and said in report.sheets[0].notes[-1] and "1 to go" in report.sheets[0].notes[-1]
    stored = (data for folder in ("snapshots", "reports") for data in space.files(folder).values())
    assert not any(b"very-secret" in data for data in stored)


@pytest.mark.parametrize(("fault", "requests"), [(reply(500), 2), (completion("", "content_filter"), 3)])
def test_it_is_given_up_on_for_failing_but_not_for_refusing(space, model, monkeypatch, fault, requests):
    monkeypatch.setattr("pipeline.proofread.asker.GIVE_UP_AFTER", 2)
    model.pages[PATH] = fault
    space.configure(proofreader={"url": model.url("/v1"), "model": "any", "question_size": 2000, "per_night": 3})
    space.site.pages["/flags.md"] += "\nA paragraph about nothing much.\n" * 300
    space.night()
    assert len(model.requests) == requests


@pytest.mark.parametrize(("host", "is_proxied"), [("127.0.0.1", False), ("model.test", True)])
def test_it_is_reached_by_the_same_proxy_rules_as_a_page(space, model, monkeypatch, host, is_proxied):
    async def resolve(name):
        if name != "127.0.0.1":
            raise OSError
        return [name]

    monkeypatch.setattr(endpoint, "system_resolver", resolve)
    space.configure(proofreader={"url": model.url("/v1", host=host), "model": "any"})
    with Proxy(model) as proxy:
        monkeypatch.setenv("ALL_PROXY", f"socks://127.0.0.1:{proxy.server_address[1]}")
        monkeypatch.setenv("NO_PROXY", "[::1],10.0.0.0/8")
        assert space.night().rows[0].proofread == "backed" and bool(proxy.asked) == is_proxied
