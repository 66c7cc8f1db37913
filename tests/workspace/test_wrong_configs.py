"""Whatever config.yaml holds, it is used, or refused in plain words that name the place."""

import copy
import json
import re
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pipeline.errors import DocfreshError
from pipeline.model.source import sources_of
from pipeline.nightly.recipes import recipe
from pipeline.workspace.workspace import Workspace

WHOLE = {
    "schedule": "17 3 * * *", "timezone": "UTC", "max_age_days": 9, "keep_reports_days": 9, "mark_stale": True,
    "notify": ["json://a.test"],
    "fetch": {"per_host": 2, "timeout": 3, "private_hosts": ["a.test"], "headers": {"a.test": {"X-Key": "k"}}},
    "proofreader": {"url": "http://a.test/v1", "model": "m", "key": "k", "per_night": 1},
    "sheets": {"kiln": {
        "file": "data/kiln.json", "sources": ["http://a.test/"], "version": ["kiln", "-V"], "env": {"A": "b"},
        "help": [["kiln", "-h"], {"file": "help.txt", "version": "1"}], "index": "http://a.test/llms.txt",
        "pins": [{"cmd": "--beep", "exempt": "Known."}],
    }},
}  # fmt: skip
TEXTS = [
    "",
    " ",
    "-1",
    "1.5",
    "nan",
    "9" * 5000,
    "\0",
    "\ud800",
    "~nobody-here/x",
    "[key]",
    "http://[",
    "² * * * *",
    "a\nb",
]
VALUES = st.sampled_from([*TEXTS, None, [], {}, [[]], [None], [""], {"x": 1}, {"file": []}, [{"x": {}}]])
YAML_BITS = st.sampled_from([
    *"[]{}:,-?#&*!|>=%'\"\n\t", "\n  ", "&a ", "*a", "<<: ", "~: 1, ", "[[a]]: 1, ", "{a: b}: 1, ", "---\n",
    "\\Uffffffff",
    "!!set ", "!!binary ", "!!omap ", "!!pairs ", "!!null ", "!!python/none ", "%YAML 9.9\n---\n",
])  # fmt: skip
JARGON = re.compile(r"Input should|valid (?:dictionary|string|integer|number|boolean|list)|instance|Error|\[key\] must")


def places(data, path=()):
    steps = data if isinstance(data, dict) else range(len(data)) if isinstance(data, list) else ()
    return [place for step in steps for place in [(*path, step), *places(data[step], (*path, step))]]


def said_of(space, text):
    space.write("config.yaml", text)
    try:
        workspace = Workspace.open(space.root / "config.yaml")
    except DocfreshError as error:
        assert re.match(r".*config\.yaml(:\d+)?: ", str(error)) and not JARGON.search(str(error))
        return str(error)
    for file in workspace.sheets()[0]:
        sources_of(file.sheet, workspace.config.tool(file.sheet.id))
    with suppress(DocfreshError):
        recipe("systemd", workspace)
    return ""


@settings(max_examples=4 * settings().max_examples)
@given(path=st.sampled_from(places(WHOLE)), harm=st.sampled_from(["set", "drop", "rename"]), value=VALUES)
def test_a_wrong_key_or_value(space, path, harm, value):
    parent = config = copy.deepcopy(WHOLE)
    for step in path[:-1]:
        parent = parent[step]
    if harm == "set":
        parent[path[-1]] = value
    elif (old := parent.pop(path[-1])) and harm == "rename" and isinstance(parent, dict):
        parent[str(value)] = old
    said_of(space, json.dumps(config, indent=1))


@settings(max_examples=2 * settings().max_examples)
@given(data=st.data())
def test_wrong_yaml(space, data):
    text = json.dumps(WHOLE)
    for bit in data.draw(st.lists(YAML_BITS, min_size=1, max_size=2)):
        at = data.draw(st.sampled_from([0, *(mark.end() for mark in re.finditer(r'[{\[]|[:,] "?', text))]))
        text = text[:at] + bit + text[at:]
    said_of(space, text)


@pytest.mark.parametrize(
    ("block", "said"),
    [
        ("{url: 'http://a.test/v1'}", "config.yaml:1: proofreader needs `model` beside `url`"),
        ("{clears: true}", "needs either `command` or `url`"),
        ("{command: [llm], url: 'http://a.test/v1', model: m}", "needs either `command` or `url`"),
        ("{command: [llm], model: m}", "give the command its own arguments"),
        ("{command: llm -n}", "proofreader.command must be a list"),
        ("{url: 'http://a.test/v1', modle: m}", 'unknown key "proofreader.modle". Did you mean "model"?'),
        ("{url: a.test, model: m}", "proofreader.url must be an http:// or https:// URL"),
        ("{url: 'http://me:sesame@a.test', model: m}", "a key goes under `key`"),
    ],
)
def test_a_wrong_proofreader(space, block, said):
    assert said in (message := said_of(space, f"proofreader: {block}")) and "sesame" not in message
