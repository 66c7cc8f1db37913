import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pipeline.errors import DocfreshError
from pipeline.model.splices import spliced
from pipeline.sheets import json_sheet
from tests.support.systems import needs_links

ODD = (
    '\ufeff{\r\n\t"a" : "caf\\u00e9 \\/ 5m \\ud83d\\udd25",\r\n\t"n":1.50,\r\n'
    '\t"rows": [\r\n\t\t{ "cmd": "x" },\r\n\t\t{ "cmd": "y", "k": 1 }\r\n\t]\r\n}'
)


@pytest.mark.parametrize(
    ("edited", "old", "new"),
    [
        (json_sheet.set_value(ODD, ["a"], "café / 9m 🔥"), "5m", "9m"),
        (json_sheet.set_value(ODD, ["b"], True), '\t"n"', '\t"b" : true,\r\n\t"n"'),
        (json_sheet.drop(ODD, ["rows", 0]), '{ "cmd": "x" },\r\n\t\t', ""),
        (json_sheet.drop(ODD, ["rows", 1]), ',\r\n\t\t{ "cmd": "y", "k": 1 }', ""),
        (
            json_sheet.append(ODD, ["rows"], {"cmd": "é", "desc": "d"}),
            "1 }",
            '1 },\r\n\t\t{ "cmd": "\\u00e9", "desc": "d" }',
        ),
    ],
)
def test_an_edit_changes_only_the_bytes_that_it_must(edited, old, new):
    assert spliced(ODD, [edited]) == ODD.replace(old, new)


@given(
    st.lists(st.text(), min_size=1, max_size=3),
    st.text(),
    st.sampled_from([None, 0, 2, "\t"]),
    st.booleans(),
    st.data(),
)
def test_an_edit_means_what_it_would_in_the_data(items, new, indent, escaped, data):
    text, at = (
        json.dumps({"k": items}, indent=indent, ensure_ascii=escaped),
        data.draw(st.integers(0, len(items) - 1)),
    )
    assert json.loads(spliced(text, [json_sheet.set_value(text, ["k", at], new)]))["k"] == [
        *items[:at],
        new,
        *items[at + 1 :],
    ]
    assert json.loads(spliced(text, [json_sheet.drop(text, ["k", at])]))["k"] == [*items[:at], *items[at + 1 :]]
    assert json.loads(spliced(text, [json_sheet.append(text, ["k"], new)]))["k"] == [*items, new]


@needs_links
def test_saving_keeps_the_mode_and_the_link(space):
    real = space.sheet_path.rename(space.root / "elsewhere.json")
    real.chmod(0o640)
    space.sheet_path.symlink_to(real)
    file = space.workspace.sheet("kiln")
    file.save(file.form.marked_stale(True))
    assert space.sheet_path.is_symlink() and real.stat().st_mode & 0o777 == 0o640 and space.sheet["stale"]


def test_saving_refuses_a_file_that_changed_meanwhile(space):
    file = space.workspace.sheet("kiln")
    space.write_sheet(["--mine"])
    with pytest.raises(DocfreshError, match="changed while"):
        file.save(file.form.marked_stale(True))
    assert "--mine" in space.sheet_path.read_text()
